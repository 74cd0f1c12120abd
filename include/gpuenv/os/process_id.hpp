#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "gpuenv/os/file.hpp"

namespace gpuenv::os {

/// Identifies a process in the name of a file that may outlive it. A pid alone is not enough, because it is reused, it
/// has a meaning only in its PID namespace, and a home directory may be shared between hosts.
struct ProcessId {
  std::string host;
  std::uint64_t pid = 0;
  std::uint64_t started = 0;  // This is in clock ticks since the boot.
  // The names that earlier releases wrote lack the next three fields, and `boot` is then empty.
  std::string boot;
  std::uint64_t pid_namespace = 0;
  std::uint64_t user = 0;

  static ProcessId self();
  /// Returns the shell that will evaluate this process's output, and not the subshell that runs its `$(...)`.
  static ProcessId calling_shell();
  static std::optional<ProcessId> parse(std::string_view text);

  /// Returns "host_pid_started_boot-namespace-user", which can be a file name. src/prefix/lease_hook.py builds the same
  /// text, so the two must change together.
  [[nodiscard]] std::string str() const;
  /// Returns the name of the process's program, such as "bash", or an empty string once the process has ended.
  [[nodiscard]] std::string program() const;
  /// Returns an identity with pid 0, which stands for whatever this process's user has left running in its namespace.
  [[nodiscard]] ProcessId descendants() const { return {host, 0, 0, boot, pid_namespace, user}; }
  [[nodiscard]] bool is_on_this_host() const;
  [[nodiscard]] bool is_in_this_namespace() const;
  /// Tells whether the process may still run. The answer is exact where this process can see the other. Elsewhere, such
  /// as on another host, it is true for as long as `trace`, a file that the other process wrote, `is_recent`.
  [[nodiscard]] bool may_be_running(const fs::path& trace) const;

  bool operator==(const ProcessId&) const = default;
};

/// Tells whether a file was written in the last 30 days, which is how long a process that cannot be seen counts as
/// running.
bool is_recent(const fs::path& trace);

}  // namespace gpuenv::os
