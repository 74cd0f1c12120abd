#pragma once

#include "gpuenv/base/reporter.hpp"
#include "gpuenv/workflow/settings.hpp"

namespace gpuenv::workflow {

/// git sees a conflict where two branches change neighbouring lines, as they do when they add packages whose names are
/// neighbours. This merges such changes of a manifest by their keys and packages instead. A conflict that needs a
/// decision throws Failure::input, and the file then stays as it is.
void settle_manifest(const fs::path& file, const Settings& settings, Reporter& reporter);

}  // namespace gpuenv::workflow
