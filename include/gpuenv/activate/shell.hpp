#pragma once

namespace gpuenv::activate {

/// The languages in which gpuenv writes code for a shell.
enum class Shell { posix, fish, tcsh, powershell };

}  // namespace gpuenv::activate
