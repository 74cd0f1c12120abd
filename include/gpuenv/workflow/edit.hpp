// Implements the commands `add`, `remove` and `update`.
#pragma once

#include "gpuenv/install/execute.hpp"
#include "gpuenv/workflow/edit_request.hpp"
#include "gpuenv/workflow/lock.hpp"

namespace gpuenv::workflow {

struct EditResult {
  std::optional<lock::Lockfile> before;
  LockResult after;
};

/// Writes the manifest and its lockfile, but only once the new manifest is solved. If something else has changed either
/// file meanwhile, it begins again.
EditResult edit_project(const fs::path& file, const Edit& edit, const Settings& settings, Reporter& reporter);

struct EnvironmentUpdate {
  prefix::Generation before;
  install::Outcome outcome;
};

/// Brings the project's installed environments up to the lockfile that `edit_project` has solved, keeping their
/// targets. It stops after one that fails verification.
std::vector<EnvironmentUpdate> update_environments(const fs::path& file, const lock::Lockfile& lockfile, bool dry_run,
                                                   const Settings& settings, Reporter& reporter);

}  // namespace gpuenv::workflow
