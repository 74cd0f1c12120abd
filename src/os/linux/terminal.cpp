#include "gpuenv/os/terminal.hpp"

#include <unistd.h>

namespace gpuenv::os {

bool is_interactive() {
  return isatty(STDIN_FILENO) != 0 && isatty(STDERR_FILENO) != 0;
}

}  // namespace gpuenv::os
