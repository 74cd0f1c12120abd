#pragma once

#include "gpuenv/verify/input.hpp"

namespace gpuenv::verify {

/// Returns a digest of all that every check depends on, besides the packages: gpuenv itself, the machine since its last
/// boot, the driver and the GPUs, the system's libraries, the stack, the flags and the variables.
std::string circumstances_of(const VerifyInput& input);

}  // namespace gpuenv::verify
