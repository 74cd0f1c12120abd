// Lists and removes directories.
#pragma once

#include <vector>

#include "gpuenv/os/file.hpp"

namespace gpuenv::os {

/// Returns a directory's entries, sorted. A missing directory is empty, and an unreadable one throws Failure::other.
std::vector<fs::path> list_directory(const fs::path& directory);
/// Does the same, but takes an unreadable directory for empty. It is for searches that lose nothing by skipping one.
std::vector<fs::path> list_if_readable(const fs::path& directory);

/// Removes a file or a directory tree without following symlinks. Returns whether all of it is gone.
bool remove_tree(const fs::path& path) noexcept;

}  // namespace gpuenv::os
