// Implements the commands `activate` and `deactivate`.
#pragma once

#include "gpuenv/base/reporter.hpp"
#include "gpuenv/workflow/environment.hpp"

namespace gpuenv::workflow {

/// Says whether a shell is going to evaluate the output. If the output goes to a terminal, nothing is entered or left,
/// and so no lease changes.
enum class Evaluated { no, yes };

/// Returns the variables that the calling shell is to have inside the environment, and gives that shell a lease.
os::Environment enter_environment(const EnvironmentChoice& choice, Evaluated evaluated, const Settings& settings,
                                  Reporter& reporter);
/// Returns the variables that the calling shell is to have outside any environment.
os::Environment leave_environment(Evaluated evaluated, const Settings& settings);

}  // namespace gpuenv::workflow
