#pragma once

#include "gpuenv/fix/remedy.hpp"
#include "gpuenv/manifest/manifest.hpp"

namespace gpuenv::fix {

/// pip does not know the constraints that a recipe adds to a framework's metadata, so a project's pins may break them.
/// If any do, the remedy puts the constraint in the place of each such pin. Otherwise this returns nothing.
std::optional<Problem> limit_problem(const manifest::Manifest& manifest);

}  // namespace gpuenv::fix
