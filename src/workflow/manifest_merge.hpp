#pragma once

#include "gpuenv/base/reporter.hpp"
#include "gpuenv/workflow/settings.hpp"

namespace gpuenv::workflow {

/// git sees a conflict where two branches add a line at the same place, as they do when they add packages whose names
/// are neighbours. If the manifest has only such conflicts, this keeps the lines of both. Any other file is left alone.
void settle_added_packages(const fs::path& file, const Settings& settings, Reporter& reporter);

}  // namespace gpuenv::workflow
