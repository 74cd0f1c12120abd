#pragma once

#include "gpuenv/base/reporter.hpp"
#include "gpuenv/prefix/generation.hpp"
#include "gpuenv/recipe/index.hpp"

namespace gpuenv::install {

/// Names the licence of each component that came as a vendor's archive, the first time that it is installed in this
/// home. `recipes` may be null, which stands for the built-in ones.
void show_licences(const prefix::Generation& generation, const lock::Target& target, const fs::path& home,
                   const recipe::RecipeIndex* recipes, Reporter& reporter);

}  // namespace gpuenv::install
