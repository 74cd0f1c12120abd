#pragma once

#include <cstdint>

#include "gpuenv/lock/target.hpp"

namespace gpuenv::lock {

/// Returns one of a lockfile's `targets`, with its keys in the order in which they are written.
Value target_value(const Target& target);

/// Returns the oldest lockfile format that has all the keys that `target` needs.
std::uint64_t oldest_format(const Target& target);

}  // namespace gpuenv::lock
