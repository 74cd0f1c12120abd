// Whole files and folders: reading, replacing atomically, sharing, removing.
#pragma once

#include <atomic>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "gpuenv/base/sha256.hpp"
#include "gpuenv/os/file.hpp"

namespace gpuenv::os {

std::string read_file(const fs::path& path);
/// Nothing when the file is missing or unreadable.
std::optional<std::string> try_read_file(const fs::path& path);
/// For a file that a person named: its absence, or a size past `limit`, is Failure::input.
std::string read_input_file(const fs::path& path, std::uint64_t limit);
Sha256 hash_file(const fs::path& path);

/// Writes a new file in place of any old one, and so never through a hard link.
void write_file(const fs::path& path, std::string_view bytes, Access access = Access::writable);

enum class Durability { cache, durable };
/// Readers see the old content or the new. Missing folders are made.
void replace_file(const fs::path& path, std::string_view bytes, Durability durability);
/// The same, with what `write` puts into the new file.
void replace_file_by(const fs::path& path, const std::function<void(File&)>& write, Access access = Access::writable,
                     Durability durability = Durability::durable);
/// Atomically and durably makes `link` a symbolic link to `target`.
void replace_symlink(const fs::path& link, const fs::path& target);
/// Removes what a process that was killed in one of these two has left in `folder`.
void sweep_staged(const fs::path& folder);
/// Whether that is such a file, or a temporary folder, of a process that has ended.
bool is_orphaned(const fs::path& path);
/// Whether this user can write to a file that is marked read-only.
bool overrides_permissions();

/// Sorted. A missing folder is empty.
std::vector<fs::path> list_folder(const fs::path& folder);
/// Never throws and follows no link. Returns whether all is gone.
bool remove_tree(const fs::path& path) noexcept;
/// Whether `path` is `folder` or lies under it, by spelling alone.
bool is_within(const fs::path& path, const fs::path& folder);
/// Whether `path` is relative, has no "..", "." or empty part, and no control character.
bool is_contained_path(std::string_view path);
/// A few random letters and digits, for names that must not repeat.
std::string random_suffix();

/// Gives a file a second name by reflink, else by hard link, else by copy, and remembers whether reflinks fail.
/// Several threads may use one.
class FileSharer {
 public:
  void share(const fs::path& source, const fs::path& destination, bool program);
  /// The same, but never by a hard link.
  void copy(const fs::path& source, const fs::path& destination, bool program);

 private:
  std::atomic<bool> can_clone_{true};
};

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

}  // namespace gpuenv::os
