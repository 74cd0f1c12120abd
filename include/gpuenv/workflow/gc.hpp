#pragma once

#include "gpuenv/prefix/environments.hpp"
#include "gpuenv/workflow/settings.hpp"

namespace gpuenv::workflow {

struct GcOptions {
  std::size_t keep = 1;  // generations of each environment, beside the current one
  bool dry_run = false;
  bool force = false;  // generations go although a user has put files into them
};

struct GcResult {
  Strings generations;  // the prefixes that were removed
  prefix::Spared spared;
  Strings entries;  // the digests of the store entries that were removed
  std::uint64_t freed = 0;
  Strings unreadable;  // why no store entry could be removed
};

/// Removes old generations, the store entries that no remaining one was made from, and debris.
GcResult collect_garbage(const GcOptions& options, const Settings& settings);

/// Removes what killed commands have left in the home and beside `project`, as far as it can.
void clear_stale_files(const Settings& settings, const fs::path& project);

}  // namespace gpuenv::workflow
