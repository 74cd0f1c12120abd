#pragma once

#include <functional>
#include <optional>

namespace gpuenv::os {

/// Makes sure that the exit statuses of children can be collected. A parent may have left SIGCHLD ignored, and the
/// kernel then discards them.
void keep_exit_statuses();

/// Does `work` in a child process and returns its result, which must fit into an exit status. Returns nullopt if the
/// child failed. This is for long system calls that no signal ends, since this process can exit while the child goes
/// on. `work` must not take any lock that another thread may hold, and can use no open descriptor but
/// `kept_descriptor`.
std::optional<int> run_in_child(const std::function<int()>& work, int kept_descriptor = -1);

}  // namespace gpuenv::os
