// What /proc says about processes, and how much of the truth that is.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

namespace gpuenv::os::procfs {

struct Status {
  std::uint64_t parent = 0;
  std::uint64_t started = 0;
  bool is_zombie = false;
};

/// Nothing when the process has ended or is hidden.
std::optional<Status> status_of(std::uint64_t pid);
std::optional<Status> own_status();
/// The pid that the process has in its own PID namespace.
std::optional<std::uint64_t> inner_pid(std::uint64_t pid);
std::vector<std::uint64_t> pids();
/// 0 when unknown.
std::uint64_t own_pid_namespace();

/// Whether /proc is mounted, and numbers processes as this process's PID namespace does.
bool is_of_this_namespace();
/// Whether it also lists the processes of all other PID namespaces, which only the host's own /proc does.
bool lists_all_namespaces();
/// Whether other users' processes are left out, as under the mount option hidepid.
bool hides_other_users();

}  // namespace gpuenv::os::procfs
