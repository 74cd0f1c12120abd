#pragma once

#include "gpuenv/workflow/settings.hpp"

namespace gpuenv::workflow {

/// Removes what killed commands have left in the home and beside the file `project`, which may be empty. It passes over
/// whatever it cannot remove.
void clear_stale_files(const Settings& settings, const fs::path& project);

}  // namespace gpuenv::workflow
