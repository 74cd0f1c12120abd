#pragma once

#include "gpuenv/prefix/environments.hpp"
#include "gpuenv/workflow/environment.hpp"

namespace gpuenv::workflow {

struct DeleteOptions {
  EnvironmentChoice choice;
  bool force = false;  // Generations are removed even if a user has put files into them.
  bool dry_run = false;
};

struct Deletion {
  std::string name;
  prefix::Spared spared;  // These generations had to stay.
};

/// Deletes an environment. A dry run only checks that it exists.
Deletion delete_environment(const DeleteOptions& options, const Settings& settings);

}  // namespace gpuenv::workflow
