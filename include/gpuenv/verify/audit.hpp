// For those who write recipes: holds a recipe's facts against the packages that it describes.
#pragma once

#include "gpuenv/recipe/index.hpp"
#include "gpuenv/verify/verify.hpp"

namespace gpuenv::verify {

/// Two checks for each part of an environment's stack, such as "cudnn architectures" and "cudnn libraries".
/// It reads files and runs nothing.
Report audit(const prefix::Generation& generation, const recipe::RecipeIndex& recipes);

}  // namespace gpuenv::verify
