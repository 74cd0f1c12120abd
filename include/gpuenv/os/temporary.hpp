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
/// Removes what processes that have ended left under such names in `folder`.
void sweep_staged(const fs::path& folder);

/// The process that a temporary file or directory is named after; nothing for any other name.
std::optional<ProcessId> maker_of(const fs::path& path);
/// Whether gpuenv made that temporary file or directory, in a process that has ended.
bool is_orphaned(const fs::path& path);

/// A folder that goes away with its owner, unless kept.
class ScopedFolder {
 public:
  /// Makes `path`, which must not exist yet.
  explicit ScopedFolder(fs::path path);
  /// A fresh folder under `parent`, named after this process so that `sweep` can tell when it is orphaned.
  static ScopedFolder temporary(const fs::path& parent);
  /// Removes the temporary folders that ended processes left under `parent`.
  static void sweep(const fs::path& parent);

  ScopedFolder(ScopedFolder&& other) noexcept;
  ScopedFolder& operator=(ScopedFolder&&) = delete;
  ~ScopedFolder();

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
  std::optional<ScopedFolder> mark_;
};

}  // namespace gpuenv::os
