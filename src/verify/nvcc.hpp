#pragma once

#include "context.hpp"
#include "gpuenv/lock/lockfile.hpp"

namespace gpuenv::verify {

/// Runs the `nvcc` check, which compiles and links a small program. The program is not run, so no GPU is needed.
Check check_nvcc(const Context& context, const lock::Target& target);

}  // namespace gpuenv::verify
