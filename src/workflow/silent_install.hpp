#pragma once

#include "gpuenv/workflow/create.hpp"

namespace gpuenv::workflow {

/// Runs `create` for a command whose standard output belongs to another program. The checks' findings become warnings,
/// and a failed check throws.
prefix::Generation install_silently(const CreateOptions& options, const Settings& settings, Reporter& reporter);

}  // namespace gpuenv::workflow
