// Reads `groups`, `environments` and `targets`, and works out what each environment asks for on each target.
#pragma once

#include "gpuenv/manifest/manifest.hpp"

namespace gpuenv::manifest {

/// Fills in the manifest's `environments`, and its `requirements` and `targets` from the default one. `document` has
/// normalised keys, and `sources` are the names that its packages may refer to.
void read_environments(const Value& document, const Strings& sources, Manifest& manifest);

}  // namespace gpuenv::manifest
