#pragma once

#include "gpuenv/install/plan.hpp"

namespace gpuenv::cli {

/// Prints what a dry run would do.
void print_install_plan(const install::InstallPlan& plan);

}  // namespace gpuenv::cli
