// Writes gpuenv's own files, replaces them atomically, and shares their content. user_files.hpp writes the user's.
#pragma once

#include <atomic>
#include <functional>
#include <string_view>

#include "gpuenv/os/directories.hpp"
#include "gpuenv/os/file.hpp"
#include "gpuenv/os/file_status.hpp"
#include "gpuenv/os/paths.hpp"
#include "gpuenv/os/reading.hpp"
#include "gpuenv/os/temporary.hpp"

namespace gpuenv::os {

/// Removes any old file and writes a new one, so that the write can never reach the store through a hard link.
void write_file(const fs::path& path, std::string_view bytes, Access access = Access::writable);

/// A durable file survives a power failure. A cache file is not synced, and may be empty or cut short after one.
enum class Durability { cache, durable };
/// Replaces a file by a rename, so that readers see either the old content or the new. Missing directories are made.
void replace_file(const fs::path& path, std::string_view bytes, Durability durability);
/// Does the same as `replace_file`, with the content that `write` puts into the new file.
void replace_file_by(const fs::path& path, const std::function<void(File&)>& write, Access access = Access::writable,
                     Durability durability = Durability::durable);
/// Makes `pointer` name `target`, atomically and durably. A pointer is a symlink, except on Windows, where only
/// administrators may make those. There it is a file that holds the target as text.
void replace_pointer(const fs::path& pointer, const fs::path& target);
/// Returns an empty path if the pointer is missing.
fs::path pointer_target(const fs::path& pointer);

/// Makes the files under these directories durable. They lie on the filesystem of `place`, which Linux flushes whole.
void sync_trees(const fs::path& place, const std::vector<fs::path>& trees);

/// Makes a hard link, or a copy where the filesystem refuses that.
void link_or_copy(const fs::path& existing, const fs::path& path);

/// Gives a file a second name. It tries a reflink, then a hard link, and then a copy. After one reflink has failed, it
/// tries no more of them. Several threads may use one sharer.
class FileSharer {
 public:
  void share(const fs::path& source, const fs::path& destination, bool program);
  /// Does the same as `share`, but never makes a hard link.
  void copy(const fs::path& source, const fs::path& destination, bool program);
  /// Tells whether a reflink is still worth trying.
  [[nodiscard]] bool may_clone() const { return can_clone_; }

 private:
  std::atomic<bool> can_clone_{true};
};

}  // namespace gpuenv::os
