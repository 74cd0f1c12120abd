// Whole files and directories: reading, replacing atomically, sharing, removing.
#pragma once

#include <atomic>
#include <chrono>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "gpuenv/base/sha256.hpp"
#include "gpuenv/os/file.hpp"
#include "gpuenv/os/temporary.hpp"

namespace gpuenv::os {

std::string read_file(const fs::path& path);
/// Nothing when the file is missing or unreadable.
std::optional<std::string> try_read_file(const fs::path& path);
/// Nothing when the file is missing. One that cannot be read is Failure::other.
std::optional<std::string> read_if_present(const fs::path& path);
/// For a file that a person named: its absence, or a size past `limit`, is Failure::input.
std::string read_input_file(const fs::path& path, std::uint64_t limit);
Sha256 hash_file(const fs::path& path);

/// Writes a new file in place of any old one, and so never through a hard link.
void write_file(const fs::path& path, std::string_view bytes, Access access = Access::writable);

enum class Durability { cache, durable };
/// For gpuenv's own files; `save_file` writes users'. Readers see the old content or the new. Missing directories are
/// made.
void replace_file(const fs::path& path, std::string_view bytes, Durability durability);
/// The same, with what `write` puts into the new file.
void replace_file_by(const fs::path& path, const std::function<void(File&)>& write, Access access = Access::writable,
                     Durability durability = Durability::durable);
/// Atomically and durably makes `link` a symbolic link to `target`.
void replace_symlink(const fs::path& link, const fs::path& target);

/// Whether this user can write to a file that is marked read-only.
bool overrides_permissions();

/// Sorted. A missing directory is empty, and one that cannot be read is Failure::other.
std::vector<fs::path> list_directory(const fs::path& directory);
/// For a search that loses nothing by passing over a directory that it cannot read.
std::vector<fs::path> list_if_readable(const fs::path& directory);

struct FileStatus {
  bool is_directory = false;
  bool is_link = false;
  std::uint64_t size = 0;
  std::uint64_t names = 0;            // hard links
  std::chrono::nanoseconds modified;  // which programs such as cp and tar set as they like
  std::chrono::nanoseconds changed;   // which only the kernel sets, also when the file gains a name
};

/// Follows no link. Nothing when the file is missing or out of reach.
std::optional<FileStatus> status_of(const fs::path& path);
/// Makes an empty file, or sets the time of the one that is there to now.
void touch(const fs::path& path);
/// Never throws and follows no link. Returns whether all is gone.
bool remove_tree(const fs::path& path) noexcept;
/// Whether `path` is `directory` or lies under it, by spelling alone.
bool is_within(const fs::path& path, const fs::path& directory);
/// Whether it is a regular file whose name is a SHA-256 in lower case, as gpuenv names its partial downloads and
/// cache entries.
bool is_digest_file(const fs::path& path);
/// Whether `path` is relative, has no "..", "." or empty part, and no control character.
bool is_contained_path(std::string_view path);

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

}  // namespace gpuenv::os
