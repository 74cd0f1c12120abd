// Writes activation into a file, for machines on which gpuenv itself is not installed.
#pragma once

#include "gpuenv/activate/activate.hpp"

namespace gpuenv::activate {

/// Returns a script for a POSIX shell to source.
std::string activation_script(const prefix::Generation& generation, Reporter& reporter);
/// Returns a modulefile in Tcl, which Lmod and Environment Modules both read.
std::string modulefile(const prefix::Generation& generation, Reporter& reporter);

}  // namespace gpuenv::activate
