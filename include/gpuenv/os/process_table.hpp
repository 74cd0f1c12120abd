#pragma once

#include <set>

#include "gpuenv/base/text.hpp"
#include "gpuenv/os/process_id.hpp"

namespace gpuenv::os {

/// The files and directories that this host's other processes run from, as far as this user may look: each one's
/// program, the libraries that it has mapped, and the PATH and CONDA_PREFIX that it was started with.
class ProcessTable {
 public:
  ProcessTable();

  /// Whether one of those paths has `part` in it.
  [[nodiscard]] bool mentions(std::string_view part) const;
  /// Whether a process that `ancestor` started on this host may be missing from the table. `trace` is a file that
  /// `ancestor` wrote, and so tells its user.
  [[nodiscard]] bool may_lack_descendants_of(const ProcessId& ancestor, const fs::path& trace) const;

 private:
  void add(std::uint64_t pid);

  std::set<std::string> paths_;
  std::set<std::uint64_t> unreadable_users_;
};

}  // namespace gpuenv::os
