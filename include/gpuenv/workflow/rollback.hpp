#pragma once

#include "gpuenv/base/reporter.hpp"
#include "gpuenv/prefix/generation.hpp"
#include "gpuenv/workflow/environment.hpp"

namespace gpuenv::workflow {

struct RollbackOptions {
  EnvironmentChoice choice;
  std::optional<std::string> to;  // This is a generation's number. By default, the one that was in use before is taken.
  bool dry_run = false;
};

struct Rollback {
  prefix::Generation from;
  prefix::Generation to;
};

/// Switches an environment to another of its generations, and leaves the manifest and the lockfile alone.
Rollback roll_back(const RollbackOptions& options, const Settings& settings, Reporter& reporter);

}  // namespace gpuenv::workflow
