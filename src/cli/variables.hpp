#pragma once

#include "command.hpp"

namespace gpuenv::cli {

/// Reads the environment variables that docs/commands.md lists, and the flag --offline.
workflow::Settings read_settings(os::Environment environment, const Arguments& arguments);

}  // namespace gpuenv::cli
