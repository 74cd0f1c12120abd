// Activation is a function from one set of variables to another. `run` hands the result to a program, and `activate`
// prints the difference as shell code.
#pragma once

#include "gpuenv/activate/undo.hpp"
#include "gpuenv/base/reporter.hpp"
#include "gpuenv/os/process.hpp"
#include "gpuenv/prefix/generation.hpp"

namespace gpuenv::activate {

inline constexpr const char* name_variable = "GPUENV_NAME";
inline constexpr const char* prefix_variable = "GPUENV_PREFIX";

/// Returns `current` with the generation activated, in place of any environment that was active. One variable of the
/// result tells `deactivated` how to undo it.
os::Environment activated(const prefix::Generation& generation, const os::Environment& current, Reporter& reporter);

}  // namespace gpuenv::activate
