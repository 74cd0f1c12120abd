#pragma once

#include "gpuenv/os/environment.hpp"
#include "gpuenv/os/file.hpp"

namespace gpuenv::activate {

/// A temporary directory for a shell's startup file, to which no other user can write. It outlives `exec`, and the
/// shell then has it removed. If the shell never gets that far, the next `gpuenv shell` removes it.
class StartupDirectory {
 public:
  /// Throws if none of the usual temporary directories can be written.
  explicit StartupDirectory(const os::Environment& environment);
  StartupDirectory(const StartupDirectory&) = delete;
  StartupDirectory& operator=(const StartupDirectory&) = delete;
  ~StartupDirectory();

  [[nodiscard]] const fs::path& path() const { return path_; }

 private:
  fs::path path_;
};

/// Removes what a `StartupDirectory` made. It leaves any other path alone.
void remove_startup_directory(const fs::path& directory);

}  // namespace gpuenv::activate
