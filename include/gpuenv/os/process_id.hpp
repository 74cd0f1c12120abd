#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "gpuenv/os/file.hpp"

namespace gpuenv::os {

/// Names a process for as long as a file may outlive it. A pid alone is not enough: it is reused, it has a meaning
/// only in its PID namespace, and a home directory may be shared between hosts.
struct ProcessId {
  std::string host;
  std::uint64_t pid = 0;
  std::uint64_t started = 0;  // in clock ticks since boot
  // Names that earlier releases wrote lack these three, and then `boot` is empty.
  std::string boot;
  std::uint64_t pid_namespace = 0;
  std::uint64_t user = 0;

  static ProcessId self();
  /// The shell that will evaluate this process's output, above any subshell of its `$(...)`.
  static ProcessId calling_shell();
  static std::optional<ProcessId> parse(std::string_view text);

  /// "host_pid_started_boot-namespace-user", usable as a file name. src/prefix/lease_hook.py spells it too.
  [[nodiscard]] std::string str() const;
  /// The name of its program, such as "bash". Empty once it has ended.
  [[nodiscard]] std::string program() const;
  /// Stands for whatever this process's user has left running in its namespace. It has pid 0.
  [[nodiscard]] ProcessId descendants() const { return {host, 0, 0, boot, pid_namespace, user}; }
  [[nodiscard]] bool is_on_this_host() const;
  [[nodiscard]] bool is_in_this_namespace() const;
  /// Exact where this process can look. Elsewhere, such as on another host, it is true while `trace` is recent.
  [[nodiscard]] bool may_be_running(const fs::path& trace) const;

  bool operator==(const ProcessId&) const = default;
};

/// Whether a file was written in the last 30 days, which is how long a process that cannot be seen counts as running.
bool is_recent(const fs::path& trace);

}  // namespace gpuenv::os
