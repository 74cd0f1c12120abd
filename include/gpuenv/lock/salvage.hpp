#pragma once

#include "gpuenv/lock/lockfile.hpp"

namespace gpuenv::lock {

/// Reads the hosts and the pins from one side of a merge. git merges lines and not entries, so one side's text may hold
/// an entry twice, or one that is made of two. Those entries are passed over. The result is no solution.
Lockfile salvage_lockfile(std::string_view text, const fs::path& file);

}  // namespace gpuenv::lock
