#pragma once

#include "gpuenv/prefix/environments.hpp"
#include "gpuenv/workflow/settings.hpp"

namespace gpuenv::workflow {

struct GcOptions {
  std::size_t keep = 1;  // Each environment keeps this many generations beside its current one.
  bool dry_run = false;
  bool force = false;  // A generation is removed even if a user has put files into it.
};

struct GcResult {
  Strings generations;  // These are the prefixes that were removed.
  prefix::Spared spared;
  Strings entries;  // These are the digests of the store entries that were removed.
  std::uint64_t freed = 0;
  Strings unreadable;  // If any of these errors occurred, no store entry was removed.
};

/// Removes old generations, the store entries that no remaining generation was made from, and stale files.
GcResult collect_garbage(const GcOptions& options, const Settings& settings);

}  // namespace gpuenv::workflow
