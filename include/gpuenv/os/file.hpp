#pragma once

#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <string_view>

namespace gpuenv {
namespace fs = std::filesystem;
}

namespace gpuenv::os {

enum class Access { writable, writable_program, read_only, read_only_program, owner_only };

/// An open file. Failures throw Failure::other and name the path.
class File {
 public:
  static File open(const fs::path& path);
  static File standard_input();
  /// One of this process's open descriptors, which `name` stands for in messages. The two share their position.
  static File duplicate(int descriptor, const fs::path& name);
  /// Makes a new file, open for reading and writing. Fails if anything is there, a link included.
  static File create(const fs::path& path, Access access = Access::writable);
  /// Makes the file if it is missing. Writes go to its end.
  static File append(const fs::path& path);
  /// Opens what is there for writing, through links, and whether it is a file, a pipe or a device.
  static File open_existing(const fs::path& path, bool at_end);

  File(File&& other) noexcept;
  File& operator=(File&&) = delete;
  ~File();

  [[nodiscard]] std::uint64_t size() const;
  /// Fills `buffer` unless the file ends first. Several threads may read at once.
  std::size_t read_at(std::uint64_t offset, std::span<char> buffer) const;
  [[nodiscard]] std::string read_at(std::uint64_t offset, std::size_t length) const;
  /// The next bytes, also of a pipe; none at the end.
  std::size_t read(std::span<char> buffer);
  void write(std::string_view bytes);
  void write_at(std::uint64_t offset, std::string_view bytes);
  void truncate(std::uint64_t length);
  /// Takes the mode and access control list of `original`, and its group and owner where that is allowed. Returns
  /// whether it has both.
  bool take_permissions_of(const fs::path& original);
  void set_modified(std::int64_t unix_seconds);
  /// Shares `source`'s blocks, where the filesystem can.
  bool try_clone(const File& source);
  void copy_from(const File& source);
  /// Lets the disk begin on what was written, so that a later flush has less to wait for.
  void start_sync();
  /// Shows what was written to the other hosts of a network filesystem. Costs nothing on a local one.
  void flush();
  void sync();
  /// Makes all that was written to this file's filesystem durable.
  void sync_filesystem();

 private:
  File(int descriptor, fs::path path) : descriptor_(descriptor), path_(std::move(path)) {}
  void copy_times_of(const File& source);

  int descriptor_;
  fs::path path_;
};

}  // namespace gpuenv::os
