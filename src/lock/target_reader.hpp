#pragma once

#include "gpuenv/lock/target.hpp"

namespace gpuenv::lock {

/// Reads one of a lockfile's `targets`. A lockfile may come from anyone, so whatever ends up in a path, a URL or a
/// command line is checked here.
Target read_target(const Value& entry);
/// Does the same for one entry of its `packages`.
Package read_package(const Value& entry);

}  // namespace gpuenv::lock
