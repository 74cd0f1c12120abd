// Reads what /proc says about processes, and finds out which processes it leaves out.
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

/// Returns nullopt when the process has ended or is hidden.
std::optional<Status> status_of(std::uint64_t pid);
std::optional<Status> own_status();
/// Returns the pid that the process has in its own PID namespace.
std::optional<std::uint64_t> inner_pid(std::uint64_t pid);
std::vector<std::uint64_t> pids();
/// Returns the inode number of this process's PID namespace, or 0 when it is unknown.
std::uint64_t own_pid_namespace();

/// Tells whether /proc is mounted and numbers the processes as this process's PID namespace does.
bool is_of_this_namespace();
/// Tells whether /proc also lists the processes of all other PID namespaces, which only the host's own /proc does.
bool lists_all_namespaces();
/// Tells whether /proc leaves out the processes of other users, as it does under the mount option hidepid.
bool hides_other_users();

}  // namespace gpuenv::os::procfs
