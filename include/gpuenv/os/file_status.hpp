// The attributes of a file that std::filesystem does not give, or gives only with several system calls.
#pragma once

#include <chrono>
#include <cstdint>
#include <optional>

#include "gpuenv/os/file.hpp"

namespace gpuenv::os {

struct FileStatus {
  bool is_directory = false;
  bool is_link = false;
  std::uint64_t size = 0;
  std::uint64_t names = 0;            // This is the number of hard links.
  std::chrono::nanoseconds modified;  // Programs such as cp and tar set this time as they like.
  std::chrono::nanoseconds changed;   // Only the kernel sets this time. A new hard link changes it too.
};

/// Examines `path` without following a symlink. Returns nullopt when the file is missing or cannot be reached.
std::optional<FileStatus> status_of(const fs::path& path);
/// Makes an empty file, or sets the modification time of an existing one to now.
void touch(const fs::path& path);

/// Tells whether this user can write to a file that is marked read-only, as root can.
bool overrides_permissions();

}  // namespace gpuenv::os
