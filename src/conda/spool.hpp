#pragma once

#include <optional>

#include "gpuenv/os/temporary.hpp"

namespace gpuenv::conda {

/// Bytes that are appended once and then read at any offset. They move to a temporary file when there are many, and
/// stay in memory if that file cannot be written. Several threads may read at once.
class Spool {
 public:
  /// The temporary file goes under `directory`.
  explicit Spool(fs::path directory) : directory_(std::move(directory)) {}
  /// Reads a file that `save_as` wrote.
  explicit Spool(os::File file) : file_(std::move(file)), written_(file_->size()) {}

  void append(std::string_view bytes);
  /// Replaces the file at `path`, which must be in the same directory, atomically. A failure only leaves that file as
  /// it was. Nothing may be appended afterwards.
  void save_as(const fs::path& path);

  [[nodiscard]] std::uint64_t size() const { return written_ + tail_.size(); }
  /// Returns fewer bytes if the end comes first.
  [[nodiscard]] std::string read(std::uint64_t offset, std::uint64_t length) const;

 private:
  void write_tail();

  fs::path directory_;  // This is empty when no more is to be written.
  std::optional<os::ScopedDirectory> temporary_;
  std::optional<os::File> file_;
  std::uint64_t written_ = 0;
  std::string tail_;
};

}  // namespace gpuenv::conda
