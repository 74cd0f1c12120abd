#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "gpuenv/os/file.hpp"

namespace gpuenv::os {

/// Names a process for as long as a file may outlive it: a pid alone gets reused, and a home
/// folder may be shared between hosts.
struct ProcessId {
  std::string host;
  std::uint64_t pid = 0;
  std::uint64_t started = 0;  // in clock ticks since boot

  static ProcessId self();
  /// The shell that will evaluate this process's output, above any subshell of its `$(...)`.
  static ProcessId calling_shell();
  static std::optional<ProcessId> parse(std::string_view text);

  /// "host_pid_started", usable as a file name.
  [[nodiscard]] std::string str() const;
  /// The name of its program, such as "bash". Empty once it has ended.
  [[nodiscard]] std::string program() const;
  /// Exact on this host. A process on another counts as running for 30 days after `trace` was last written.
  [[nodiscard]] bool may_be_running(const fs::path& trace) const;
};

}  // namespace gpuenv::os
