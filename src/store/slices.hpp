#pragma once

#include <vector>

#include "gpuenv/store/slices.hpp"
#include "staging.hpp"

namespace gpuenv::store {

/// Unpacks slices of `file` on all cores, largest first, into new entry directories under `scratch`.
std::vector<Staged> stage_slices(const fs::path& file, std::vector<Slice> slices, const fs::path& scratch);

}  // namespace gpuenv::store
