#pragma once

#include "gpuenv/os/process.hpp"

namespace gpuenv::activate {

inline constexpr const char* undo_variable = "_GPUENV_UNDO";

/// Undoes an activation. It restores each variable, unset ones too, but keeps the directories that the user has since
/// added to a search path.
os::Environment deactivated(os::Environment current);

/// Adds to `after` the variable by which `deactivated` gets back to `before`.
void note_undo(const os::Environment& before, os::Environment& after);
/// Returns the names of the variables that differ between the two, or that only one of them has.
Strings changed_names(const os::Environment& before, const os::Environment& after);

}  // namespace gpuenv::activate
