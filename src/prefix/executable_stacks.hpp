#pragma once

#include "linker.hpp"

namespace gpuenv::prefix {

/// Patches the libraries that ask for an executable stack, if the glibc of this host or of the target would refuse
/// to load them.
void clear_executable_stacks(Linker& linker, const lock::Target& target);

}  // namespace gpuenv::prefix
