#pragma once

#include <optional>
#include <string>

#include "gpuenv/base/reporter.hpp"
#include "gpuenv/os/process.hpp"

namespace gpuenv::activate {

enum class Shell { posix, fish, tcsh, powershell };
/// Recognises a shell by the name of its program.
std::optional<Shell> shell_named(std::string_view name);

/// Returns one line for that shell to evaluate, which turns `before` into `after`. It changes the prompt only in a
/// POSIX shell.
std::string shell_code(Shell shell, const os::Environment& before, const os::Environment& after, Reporter& reporter);

}  // namespace gpuenv::activate
