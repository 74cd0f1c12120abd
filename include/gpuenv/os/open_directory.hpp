#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "gpuenv/base/text.hpp"
#include "gpuenv/os/file_status.hpp"

namespace gpuenv::os {

/// A directory for work on thousands of files. Linux then looks up only the part of each path that lies below it.
/// Paths are relative to the directory, and have forward slashes. Only one thread may use an object at a time.
class OpenDirectory {
 public:
  /// If the directory cannot be opened, no file is found in it.
  explicit OpenDirectory(std::string path);
  OpenDirectory(const OpenDirectory&) = delete;
  OpenDirectory& operator=(const OpenDirectory&) = delete;
  ~OpenDirectory();

  /// Works like `os::status_of`.
  [[nodiscard]] std::optional<FileStatus> status_of(std::string_view path);
  /// Makes `path` a hard link to the file `existing` of `source`. Returns whether that succeeded.
  [[nodiscard]] bool try_link(std::string_view path, OpenDirectory& source, std::string_view existing);
  /// Returns the names in a directory, in no order. Returns nothing if it cannot be both entered and read.
  [[nodiscard]] std::optional<Strings> names_in(std::string_view directory);

 private:
  /// Returns the path in the form that the system takes, which stays valid until the next call.
  const char* argument(std::string_view path);

  std::string path_;
  std::string argument_;
  int descriptor_;  // Windows has no use for this.
};

}  // namespace gpuenv::os
