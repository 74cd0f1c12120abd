// Temporary files and directories. Each is named after its process, which both proves that gpuenv made it and lets a
// later run tell that it is stale.
#pragma once

#include <optional>

#include "gpuenv/os/file.hpp"
#include "gpuenv/os/process_id.hpp"

namespace gpuenv::os {

/// Six random letters and digits, for names that must not repeat.
std::string random_suffix();
bool is_random_suffix(std::string_view text);

/// A hidden name beside `path`, for what is on its way to that name or away from it.
fs::path staged_sibling(const fs::path& path);
/// Removes what processes that have ended left under such names in `directory`.
void sweep_staged(const fs::path& directory);

/// The process that a temporary file or directory is named after; nothing for any other name.
std::optional<ProcessId> maker_of(const fs::path& path);
/// Whether gpuenv made that temporary file or directory, in a process that has ended.
bool is_orphaned(const fs::path& path);

/// A directory that goes away with its owner, unless kept.
class ScopedDirectory {
 public:
  /// Makes `path`, which must not exist yet.
  explicit ScopedDirectory(fs::path path);
  /// A fresh directory under `parent`, named after this process so that `sweep` can tell when it is orphaned.
  static ScopedDirectory temporary(const fs::path& parent);
  /// Removes the temporary directories that ended processes left under `parent`.
  static void sweep(const fs::path& parent);

  ScopedDirectory(ScopedDirectory&& other) noexcept;
  ScopedDirectory& operator=(ScopedDirectory&&) = delete;
  ~ScopedDirectory();

  [[nodiscard]] const fs::path& path() const { return path_; }
  void keep() { owned_ = false; }

 private:
  fs::path path_;
  bool owned_ = true;
};

/// Lets one process at a time do a short step in a directory, such as comparing a file and then replacing it.
///
/// It needs no file locks. A process makes a mark and then looks for the marks of others; if there is one, it takes
/// its own away and tries again. The mark of a process that has ended, or one that is a minute old, does not count.
/// In a directory that cannot be written, the lock is granted at once.
class DirectoryLock {
 public:
  explicit DirectoryLock(const fs::path& directory);

 private:
  std::optional<ScopedDirectory> mark_;
};

}  // namespace gpuenv::os
