#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

// MinGW's std::filesystem stores paths in UTF-16, and knows neither network shares nor long paths.
#ifdef _WIN32
#include <ghc/fs_fwd.hpp>
#else
#include <filesystem>
#endif

namespace gpuenv {
/// A path holds UTF-8 on every platform. On Windows it has backslashes, so use `generic_string` for one that is stored.
#ifdef _WIN32
namespace fs = ghc::filesystem;
#else
namespace fs = std::filesystem;
#endif
}  // namespace gpuenv

namespace gpuenv::os {

/// The permissions of a new file, before the umask is applied.
enum class Access { writable, writable_program, read_only, read_only_program, owner_only };

/// An open file. Failures throw Failure::other and name the path.
class File {
 public:
  static File open(const fs::path& path);
  static File standard_input();
  /// Duplicates one of this process's open descriptors, with which the result shares its position. Messages call it
  /// `name`.
  static File duplicate(int descriptor, const fs::path& name);
  /// Makes a new file that is open for reading and writing. It fails if anything is at the path, even a symlink.
  static File create(const fs::path& path, Access access = Access::writable);
  /// Opens a file so that writes go to its end, and makes it if it is missing.
  static File append(const fs::path& path);
  /// Opens an existing file, pipe or device for writing, and follows symlinks.
  static File open_existing(const fs::path& path, bool at_end);

  File(File&& other) noexcept;
  File& operator=(File&&) = delete;
  ~File();

  [[nodiscard]] std::uint64_t size() const;
  /// Fills `buffer` unless the file ends first. Several threads may read at once.
  std::size_t read_at(std::uint64_t offset, std::span<char> buffer) const;
  [[nodiscard]] std::string read_at(std::uint64_t offset, std::size_t length) const;
  /// Reads the next bytes, which also works on a pipe. Returns 0 at the end.
  std::size_t read(std::span<char> buffer);
  void write(std::string_view bytes);
  void write_at(std::uint64_t offset, std::string_view bytes);
  void truncate(std::uint64_t length);
  /// Copies the mode and the access control list of `original`, and also its group and owner where that is allowed.
  /// Returns whether both the group and the owner could be set.
  bool take_permissions_of(const fs::path& original);
  void set_modified(std::int64_t unix_seconds);
  /// Makes this file a reflink of `source`. Returns false where the filesystem cannot do that.
  bool try_clone(const File& source);
  void copy_from(const File& source);
  /// Starts writing the data to the disk without waiting, so that a later sync has less to do.
  void start_sync();
  /// Lets the system reuse the memory that caches a part of the file, as far as that part has reached the disk.
  void release_cache(std::uint64_t offset, std::uint64_t length);
  /// Makes what was written visible to the other hosts of a network filesystem. It costs nothing on a local one.
  void flush();
  void sync();
  /// Makes all that was written to this file's filesystem durable. Windows lets only administrators do that, so there
  /// this must be a directory, and the files under it are flushed, except those with several hard links.
  void sync_filesystem();

 private:
  /// Where the next `read` or `write` goes. Windows moves a file's own position even in `read_at`, so it needs this.
  enum class Position { own, end, shared };

  File(int descriptor, fs::path path, Position position = Position::own)
      : descriptor_(descriptor), path_(std::move(path)), position_(position) {}
  void copy_times_of(const File& source);

  int descriptor_;  // On Windows this is a handle, of which only 32 bits are significant.
  fs::path path_;
  Position position_;
  std::uint64_t offset_ = 0;
};

}  // namespace gpuenv::os
