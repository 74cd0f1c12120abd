#pragma once

#include "gpuenv/install/plan.hpp"

namespace gpuenv::cli {

/// Prints what executing the plan would do, which is the output of a dry run.
void print_install_plan(const install::InstallPlan& plan);

}  // namespace gpuenv::cli
