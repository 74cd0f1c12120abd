// Repeats an activation on top of what a shell's rc files have done to its variables. It works from the activated
// variables alone, so the packages' scripts run only once, and the generation stays the same whatever the rc files do.
#pragma once

#include "gpuenv/os/environment.hpp"
#include "gpuenv/prefix/generation.hpp"

namespace gpuenv::activate {

/// Adds to `entered`, in which `generation` is active, the variables that `reactivated` needs. Their names begin with
/// _GPUENV_SHELL_.
void note_activation(const prefix::Generation& generation, os::Environment& entered);

/// Returns `current` with the noted activation in force again, in place of any other. Deactivating the result gives
/// the values that the rc files chose.
os::Environment reactivated(const os::Environment& current);

}  // namespace gpuenv::activate
