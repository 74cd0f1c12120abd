#pragma once

#include "command.hpp"
#include "gpuenv/prefix/environments.hpp"

namespace gpuenv::cli {

/// Warns of the generations that `gc` or `delete` has kept for the sake of a user's files, and returns them as JSON.
Value report_changed(const Invocation& invocation, const prefix::Spared& spared, const std::string& command_to_force);

}  // namespace gpuenv::cli
