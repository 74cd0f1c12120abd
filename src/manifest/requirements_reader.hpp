// Reads the manifest's keys that ask for packages.
#pragma once

#include "gpuenv/manifest/requirements.hpp"
#include "gpuenv/recipe/index.hpp"

namespace gpuenv::manifest {

/// Lists `framework`, `python`, `toolkit` and the key of each component.
Strings stack_keys(const recipe::RecipeIndex& recipes);
/// Reads those keys.
void read_stack(const Value& document, const recipe::RecipeIndex& recipes, Requirements& requirements);
/// Adds `pip`, `conda` and `env` from the top level of the manifest or from a group, a target or an environment.
void read_additions(const Value& section, const Strings& sources, Requirements& requirements);

/// Returns `name` if it is empty or one of `sources`, and otherwise throws an error that points at `value`.
std::string checked_source(const Value& value, const std::string& name, const Strings& sources);

}  // namespace gpuenv::manifest
