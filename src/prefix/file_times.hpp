// Tells from a file's times where it comes from. A prefix's lockfile is written first, and its file manifest last,
// after the post-link scripts. So:
//
// - A file that is older than the lockfile has the time that its archive gave it.
// - A file with a time between the two was made by gpuenv or by a post-link script.
// - A newer one is the user's, or has been written to.
#pragma once

#include "gpuenv/os/file_status.hpp"

namespace gpuenv::prefix {

struct InstallationTimes {
  std::chrono::nanoseconds begun;
  std::chrono::nanoseconds ended;

  static InstallationTimes of(const fs::path& prefix);
};

/// A hard link's ctime changes whenever another environment links the same file, so its mtime is used instead.
inline std::chrono::nanoseconds last_written(const os::FileStatus& status) {
  return status.is_directory || status.names == 1 ? status.changed : status.modified;
}

}  // namespace gpuenv::prefix
