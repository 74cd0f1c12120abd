// Activation is a function from one set of variables to another. `run` hands the result to a program,
// and `activate` prints the difference as shell code.
#pragma once

#include "gpuenv/base/reporter.hpp"
#include "gpuenv/os/process.hpp"
#include "gpuenv/prefix/environments.hpp"

namespace gpuenv::activate {

inline constexpr const char* name_variable = "GPUENV_NAME";
inline constexpr const char* prefix_variable = "GPUENV_PREFIX";

/// Replaces any environment that is active. The result holds, in a variable, how to undo it.
os::Environment activated(const prefix::Generation& generation, const os::Environment& current, Reporter& reporter);
/// Restores each variable, unset ones too, and keeps what the user has since added to a search path.
os::Environment deactivated(os::Environment current);

/// One line for bash, zsh or POSIX sh that turns `before` into `after` and updates the prompt. It means
/// the same after word splitting and globbing, so `eval $(...)` needs no quotes.
std::string shell_code(const os::Environment& before, const os::Environment& after);

enum class Shell { posix, fish, tcsh, powershell };
/// By its program's name.
std::optional<Shell> shell_named(std::string_view name);
/// One line for that shell. Only a POSIX shell's prompt is changed.
std::string shell_code(Shell shell, const os::Environment& before, const os::Environment& after, Reporter& reporter);

}  // namespace gpuenv::activate
