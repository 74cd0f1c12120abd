#pragma once

#include "gpuenv/os/process.hpp"

namespace gpuenv::os {

/// A shell passes no signal on, so the programs that it has started get them directly.
enum class Foreground { program, shell };

/// Runs a command with this process's terminal and streams, and waits for it. A signal that is sent to this process
/// meanwhile is passed on. Returns the status that a shell would report, which after a signal is 128 plus its number.
int run_in_foreground(const Command& command, Foreground kind);

}  // namespace gpuenv::os
