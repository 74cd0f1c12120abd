#pragma once

#include "gpuenv/recipe/index.hpp"

namespace gpuenv::logs {

/// Adds the variables that follow from the given ones, by the recipes and the rules for what fits a GPU.
/// docs/diagnosis.md lists them.
void derive(TextMap& variables, const recipe::RecipeIndex& recipes);

}  // namespace gpuenv::logs
