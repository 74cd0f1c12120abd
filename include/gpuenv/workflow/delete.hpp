#pragma once

#include "gpuenv/prefix/environments.hpp"
#include "gpuenv/workflow/settings.hpp"

namespace gpuenv::workflow {

struct DeleteOptions {
  std::string name;
  bool force = false;  // Generations are removed even if a user has put files into them.
  bool dry_run = false;
};

/// Deletes an environment, and returns the generations that had to stay. A dry run only checks that the environment
/// exists.
prefix::Spared delete_environment(const DeleteOptions& options, const Settings& settings);

}  // namespace gpuenv::workflow
