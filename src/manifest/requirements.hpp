// The manifest's keys that ask for packages.
#pragma once

#include "gpuenv/manifest/manifest.hpp"

namespace gpuenv::manifest {

/// `framework`, `python`, the components and `toolkit`.
void read_stack(const Value& document, const recipe::RecipeIndex& recipes, Requirements& requirements);
/// `pip`, `conda` and `env`, of the manifest or of one target.
void read_additions(const Value& section, const Strings& sources, Requirements& requirements);

/// `name`, which `value` holds, if it is empty or one of `sources`.
std::string checked_source(const Value& value, const std::string& name, const Strings& sources);

}  // namespace gpuenv::manifest
