// Temporary files and directories. Each is named after the process that made it, which proves that it is gpuenv's and
// lets a later run tell when it is stale.
#pragma once

#include <optional>

#include "gpuenv/os/file.hpp"
#include "gpuenv/os/process_id.hpp"

namespace gpuenv::os {

/// Returns six random letters and digits, for names that must not repeat.
std::string random_suffix();
bool is_random_suffix(std::string_view text);

/// Returns a new hidden name beside `path`, for a file that is about to be renamed to `path` or has just been moved
/// away.
fs::path staged_sibling(const fs::path& path);
/// Removes the files with such names that ended processes have left in `directory`.
void sweep_staged(const fs::path& directory);

/// Returns the process after which a temporary file or directory is named, or nullopt for any other name.
std::optional<ProcessId> maker_of(const fs::path& path);
/// Tells whether `path` is a temporary file or directory of a gpuenv process that has ended.
bool is_orphaned(const fs::path& path);

/// A directory that is removed when this object is destroyed, unless `keep` was called.
class ScopedDirectory {
 public:
  /// Makes `path`, which must not exist yet.
  explicit ScopedDirectory(fs::path path);
  /// Makes a new directory under `parent`. It is named after this process, so that `sweep` can tell when it is
  /// orphaned.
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
/// It needs no file locks, which fail on clusters. A process makes a marker and then looks for the markers of others.
/// If it finds one, it removes its own and tries again. A marker does not count once its process has ended or it is a
/// minute old. In a directory that cannot be written, the lock is granted at once.
class DirectoryLock {
 public:
  explicit DirectoryLock(const fs::path& directory);

 private:
  std::optional<ScopedDirectory> mark_;
};

}  // namespace gpuenv::os
