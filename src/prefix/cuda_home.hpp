#pragma once

#include "gpuenv/prefix/entry_of.hpp"
#include "linker.hpp"

namespace gpuenv::prefix {

/// Assembles CUDA_HOME from the installed packages of the target's components, and installs its vendor archives.
void make_cuda_home(Linker& linker, const lock::Target& target, const EntryOf& entry_of);

}  // namespace gpuenv::prefix
