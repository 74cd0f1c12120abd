// Many repositories name a package only in a `pip install` line of their README, or of a script.
#pragma once

#include "gpuenv/base/text.hpp"
#include "gpuenv/os/file.hpp"

namespace gpuenv::interop {

/// Lists the arguments of those lines in a project's instructions. A command with an option that may lead to another
/// index or file is left out. The words of a sentence that goes on after a command may be among the results.
Strings install_command_arguments(const fs::path& directory);

}  // namespace gpuenv::interop
