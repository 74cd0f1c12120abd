// Makes the changes of `add` and `remove` in a manifest's text.
#pragma once

#include "gpuenv/fix/remedy.hpp"
#include "gpuenv/manifest/edit.hpp"
#include "gpuenv/recipe/index.hpp"

namespace gpuenv::workflow {

/// Adds a package. For one that the manifest lists already, this changes only what `text` states: a bare name changes
/// nothing, a version leaves the extras, marker, channel and source alone, and extras leave the version alone.
void add_package(manifest::Editor& editor, const std::string& text, bool conda, const recipe::RecipeIndex& recipes);
/// Removes a package from every key that lists it. Throws Failure::input if the manifest does not list it.
void remove_package(manifest::Editor& editor, const std::string& text, const recipe::RecipeIndex& recipes);

/// Writes one of the changes of `create --fix`, with its reason as a comment above it.
void apply_change(manifest::Editor& editor, const fix::Change& change, const recipe::RecipeIndex& recipes);

}  // namespace gpuenv::workflow
