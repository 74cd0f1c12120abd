// Activation written down once, for where gpuenv is not at hand.
#pragma once

#include "gpuenv/activate/activate.hpp"

namespace gpuenv::activate {

/// For a POSIX shell to source.
std::string activation_script(const prefix::Generation& generation, Reporter& reporter);
/// In Tcl, which Lmod and Environment Modules both read.
std::string modulefile(const prefix::Generation& generation, Reporter& reporter);

}  // namespace gpuenv::activate
