// Expands a recipe's compact lists into one `Release` for each series and build. For example,
//
//     builds: {cu118: {cuda: "11.8"}, cu121: {cuda: "12.1"}}
//     defaults: {label: "+{build}"}
//     releases:
//       - {version: 2.1 2.2, builds: {cu121: {cudnn: "8.9"}, cu118: {}}}
//
// gives four releases. The one for 2.2 and cu121 takes its cuDNN from its own entry, its CUDA from the recipe's
// `builds`, and its label from `defaults`.
#pragma once

#include "gpuenv/recipe/recipe.hpp"

namespace gpuenv::recipe {

/// Fills in `releases` and `unknown` of a recipe whose heading has been read. A release may use any of `components`.
void read_releases(const Value& document, const Strings& components, Recipe& recipe);

/// Lists those of `components` that any of the document's releases use, at far less cost than reading them.
Strings used_components(const Value& document, const Strings& components);

/// Tells whether `name` already has a meaning inside a release, so that no component can have it.
bool is_release_key(const std::string& name);

}  // namespace gpuenv::recipe
