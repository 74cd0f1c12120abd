// Turns a manifest's tasks into commands.
#pragma once

#include "gpuenv/os/process.hpp"
#include "gpuenv/workflow/environment.hpp"

namespace gpuenv::workflow {

struct Step {
  const manifest::Task* task = nullptr;
  std::string environment;
};

/// Lists a task after all that it needs, each once for an environment. A task that names no environment runs in that of
/// the task that needs it, and `last` runs in `environment`.
std::vector<Step> steps_of(const manifest::Task& last, const std::string& environment,
                           const manifest::RunSettings& settings);

/// Tells whether a shell stays between gpuenv and the task's programs, so that gpuenv has to stay too and signal them.
bool needs_supervision(const manifest::Task& task);

/// Returns the command of a task that has one. `arguments` reach its program as they are, unseen by any shell.
os::Command command_of(const manifest::Task& task, const Strings& arguments, const Project& project,
                       os::Environment variables);

}  // namespace gpuenv::workflow
