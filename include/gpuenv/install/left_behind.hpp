#pragma once

#include "gpuenv/prefix/generation.hpp"

namespace gpuenv::install {

/// Returns warnings that name what a user has installed, added or patched in a generation that is about to be left.
Strings describe_left_behind(const prefix::Generation& generation);

}  // namespace gpuenv::install
