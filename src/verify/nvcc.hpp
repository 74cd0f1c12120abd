#pragma once

#include "context.hpp"
#include "gpuenv/lock/lockfile.hpp"

namespace gpuenv::verify {

Check check_nvcc(const Context& context, const lock::Target& target);

}  // namespace gpuenv::verify
