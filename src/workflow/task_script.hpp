// Prepares the script of a task for bash.
#pragma once

#include "gpuenv/manifest/run_settings.hpp"

namespace gpuenv::workflow {

/// Tells whether a script is one plain command. bash then replaces itself with that, and signals need no forwarding.
bool is_plain_command(const std::string& script);

/// Returns a task's script so that it takes `count` arguments. Those that it does not place itself go to its last
/// command, and if that cannot take them, this throws Failure::input.
std::string script_with_arguments(const manifest::Task& task, std::size_t count);

}  // namespace gpuenv::workflow
