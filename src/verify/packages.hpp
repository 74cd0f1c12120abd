#pragma once

#include "installation.hpp"

namespace gpuenv::verify {

/// Runs the `packages` check of `doctor`, which looks for installed versions that conflict.
Check check_packages(const Context& context, const Installation& installation);

}  // namespace gpuenv::verify
