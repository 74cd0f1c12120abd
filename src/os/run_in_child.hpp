#pragma once

#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <optional>

namespace gpuenv::os {

/// A parent may have left SIGCHLD ignored, and then the kernel discards how each child ended.
inline void keep_exit_statuses() {
  static_cast<void>(std::signal(SIGCHLD, SIG_DFL));
}

/// Does `work` in a child and gives its result, which must fit an exit status; nothing if the child failed. It is
/// for long calls that no signal ends: this process can exit while they go on. `work` must take none of our locks.
template <class Work>
std::optional<int> run_in_child(Work work, int kept_descriptor = -1) {
  keep_exit_statuses();
  const pid_t child = fork();
  if (child == 0) {
    // Whoever waits for our output or our file locks should not have to wait for this.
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
