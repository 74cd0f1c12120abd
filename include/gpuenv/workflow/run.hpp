// Implements the command `run`, whose first word is a task, a Python file or a program.
#pragma once

#include "gpuenv/workflow/enter.hpp"

namespace gpuenv::workflow {

struct RunOptions {
  EnterOptions enter;
  Strings with;  // These packages are added for this run.
  Strings words;
};

/// Runs the tasks that have to come first, and then replaces this process with the program. Its exit status and signals
/// therefore need no forwarding, and it inherits the lease that keeps `gc` from removing the generation. This returns
/// only if there is no such program, or if a task has failed, and then gives that task's exit status.
int run(const RunOptions& options, const Settings& settings, Reporter& reporter);

}  // namespace gpuenv::workflow
