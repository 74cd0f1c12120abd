#pragma once

#include <string>

#include "gpuenv/os/process.hpp"

namespace gpuenv::activate {

/// Returns one line for bash, zsh or POSIX sh that turns `before` into `after`. The line means the same after
/// word splitting and globbing, so `eval $(...)` needs no quotes.
std::string posix_shell_code(const os::Environment& before, const os::Environment& after);

}  // namespace gpuenv::activate
