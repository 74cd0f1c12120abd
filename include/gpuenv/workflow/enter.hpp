// Gets an environment ready for `run` and `shell`, and brings it up to date first if the project asks for that.
#pragma once

#include "gpuenv/workflow/environment.hpp"

namespace gpuenv::workflow {

struct EnterOptions {
  EnvironmentChoice choice;
  std::optional<bool> sync;  // This overrides the manifest's `sync`.
};

/// Returns the environment with a lease for this process. If it is behind and may not be updated, this says so.
FoundEnvironment prepare_environment(FoundEnvironment found, const EnterOptions& options, const Settings& settings,
                                     Reporter& reporter);

/// Returns the variables that a program has inside a generation, among them those of its project, if it has one.
os::Environment variables_inside(const prefix::Generation& generation, const std::optional<Project>& project,
                                 const Settings& settings, Reporter& reporter);

}  // namespace gpuenv::workflow
