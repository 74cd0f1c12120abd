#pragma once

#include "gpuenv/base/reporter.hpp"
#include "gpuenv/lock/lockfile.hpp"
#include "gpuenv/os/process.hpp"

namespace gpuenv::install {

/// Compiles the bytecode of Python's library and of all packages. Users who cannot write to the prefix would otherwise
/// compile each module at each start. `target` must have a Python.
void compile_bytecode(const fs::path& root, const lock::Target& target, const os::Environment& environment,
                      Reporter& reporter);

}  // namespace gpuenv::install
