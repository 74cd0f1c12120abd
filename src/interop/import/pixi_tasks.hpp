#pragma once

#include "import/dependency_file.hpp"

namespace gpuenv::interop {

/// Adds one of pixi's tasks to `declared` if it would do the same in a manifest, and otherwise reports it. `feature` is
/// the normalised name of the feature that has it, and is empty for the top level.
void read_pixi_task(const Value& entry, const std::string& feature, DependencyFile& declared);

}  // namespace gpuenv::interop
