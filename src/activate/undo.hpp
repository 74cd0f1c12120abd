#pragma once

#include "gpuenv/activate/activate.hpp"

namespace gpuenv::activate {

/// Adds to `after` the variable by which `deactivated` gets back to `before`.
void note_undo(const os::Environment& before, os::Environment& after);
/// The names whose values differ between the two, a missing one included.
Strings changed_names(const os::Environment& before, const os::Environment& after);

}  // namespace gpuenv::activate
