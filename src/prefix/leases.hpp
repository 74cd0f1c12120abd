#pragma once

#include "gpuenv/prefix/environments.hpp"

namespace gpuenv::prefix {

/// Also forgets the leases of processes that have ended.
bool is_leased(const fs::path& prefix);
/// Throws where `take_lease` does nothing.
void write_lease(const fs::path& prefix, const os::ProcessId& holder);
/// Removes an environment's folder if nothing is left in it.
void remove_if_empty(const fs::path& environment);

}  // namespace gpuenv::prefix
