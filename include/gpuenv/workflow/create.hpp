#pragma once

#include "gpuenv/install/execute.hpp"
#include "gpuenv/workflow/create_options.hpp"

namespace gpuenv::workflow {

/// Locks if needed, chooses the target that fits this host, and installs it.
install::Outcome create(const CreateOptions& options, const Settings& settings, Reporter& reporter);

}  // namespace gpuenv::workflow
