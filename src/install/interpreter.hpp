#pragma once

#include "gpuenv/prefix/generation.hpp"

namespace gpuenv::install {

/// Writes the script for editors, which lies at a path that never changes and starts the Python of the environment's
/// current generation, activated. It leaves a user's own file at that path alone, and does nothing in a read-only home.
void write_interpreter(const prefix::Generation& generation, const fs::path& home);

}  // namespace gpuenv::install
