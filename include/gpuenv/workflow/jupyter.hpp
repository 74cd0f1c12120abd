#pragma once

#include "gpuenv/workflow/environment.hpp"

namespace gpuenv::workflow {

struct Kernel {
  std::string environment;
  std::string name;
  fs::path directory;
};

/// Writes a kernel spec that starts the environment through `gpuenv run`, so that the kernel is activated and follows
/// updates.
Kernel register_kernel(const EnvironmentChoice& choice, const Settings& settings);
/// Removes the kernel spec, even if its environment has been deleted.
Kernel remove_kernel(const EnvironmentChoice& choice, const Settings& settings);

}  // namespace gpuenv::workflow
