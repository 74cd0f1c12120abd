#include "run_in_child.hpp"

#include <sys/wait.h>
#include <unistd.h>

#include <csignal>

namespace gpuenv::os {

void keep_exit_statuses() {
  static_cast<void>(std::signal(SIGCHLD, SIG_DFL));
}

std::optional<int> run_in_child(const std::function<int()>& work, int kept_descriptor) {
  keep_exit_statuses();
  const pid_t child = fork();
  if (child == 0) {
    // Whoever waits for the parent's output or for its file locks should not have to wait for the child too.
    for (int descriptor = 0; descriptor < 256; ++descriptor) {
      if (descriptor != kept_descriptor) close(descriptor);
    }
    _exit(work());
  }
  int status = 0;
  if (child < 0 || waitpid(child, &status, 0) != child || !WIFEXITED(status)) return std::nullopt;
  return WEXITSTATUS(status);
}

}  // namespace gpuenv::os
