#pragma once

namespace gpuenv::os {

/// Tells whether stdin and stderr are both terminals, which is when a POSIX shell takes itself to be interactive.
bool is_interactive();

}  // namespace gpuenv::os
