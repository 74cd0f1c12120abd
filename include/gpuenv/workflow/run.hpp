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
/// therefore need no forwarding, and it inherits the lease that keeps `gc` from removing the generation. It returns
/// the exit status only of a task that has failed on the way, or whose script gpuenv has had to wait for.
int run(const RunOptions& options, const Settings& settings, Reporter& reporter);

}  // namespace gpuenv::workflow
