#pragma once

#include <functional>

#include "gpuenv/lock/package.hpp"
#include "gpuenv/store/store.hpp"

namespace gpuenv::prefix {

/// Returns the store entry to install for a package: its own, or that of the wheel that was built from it.
using EntryOf = std::function<store::Entry(const lock::Package&)>;

}  // namespace gpuenv::prefix
