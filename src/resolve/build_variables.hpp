// The variables that tell an extension's build which GPUs to compile for.
#pragma once

#include "report/warnings.hpp"

namespace gpuenv::resolve {

/// Completes the build settings of a package that is built inside the environment. The manifest's own variables win.
void add_build_variables(const StackContext& stack, const Choices& solution, lock::Package& package,
                         Warnings& warnings);

}  // namespace gpuenv::resolve
