// The manifest's keys that ask for packages.
#pragma once

#include "gpuenv/manifest/manifest.hpp"

namespace gpuenv::manifest {

/// `framework`, `python`, the components and `toolkit`.
void read_stack(const Value& document, const recipe::Book& book, Wishes& wishes);
/// `pip`, `conda` and `env`, of the manifest or of one target.
void read_additions(const Value& section, const Strings& sources, Wishes& wishes);

}  // namespace gpuenv::manifest
