// Reads `groups`, `environments` and `targets`, and works out what each environment asks for on each target.
#pragma once

#include "gpuenv/manifest/environment.hpp"
#include "gpuenv/recipe/index.hpp"

namespace gpuenv::manifest {

/// Returns the environments, beginning with the default one. `document` has normalised keys, and `sources` are the
/// names that its packages may refer to.
std::vector<Environment> read_environments(const Value& document, const Strings& sources,
                                           const recipe::RecipeIndex& recipes, Strings& warnings);

}  // namespace gpuenv::manifest
