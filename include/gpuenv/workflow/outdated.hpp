// Implements the command `outdated`.
#pragma once

#include "gpuenv/base/reporter.hpp"
#include "gpuenv/resolve/outdated.hpp"
#include "gpuenv/workflow/settings.hpp"

namespace gpuenv::workflow {

/// Each field narrows what is shown, unless it is empty.
struct OutdatedOptions {
  Strings packages;  // A framework or a component stands for all its packages.
  std::string environment;
  std::string target;
};

/// Compares the lockfile of the manifest in `file` with what `update` would give, and changes neither. A missing or
/// stale lockfile throws Failure::stale_lock.
std::vector<resolve::OutdatedTarget> outdated(const fs::path& file, const OutdatedOptions& options,
                                              const Settings& settings, Reporter& reporter);

}  // namespace gpuenv::workflow
