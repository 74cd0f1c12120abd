// Writes files that belong to the user: a manifest, a lockfile, the configuration, or whatever `-o` names.
//
// Only the content changes. A symlink is followed, a device or a pipe is written to, and a file keeps its owner, group,
// mode and hard links. A regular file is replaced by a rename, so that readers see either the old content or the new.
// Where a rename cannot keep all of those attributes, the finished content is copied into the file instead.
#pragma once

#include <functional>
#include <optional>

#include "gpuenv/os/file.hpp"

namespace gpuenv::os {

/// Writes a file, and makes any missing directories.
void save_file(const fs::path& path, std::string_view bytes);
void save_file_by(const fs::path& path, const std::function<void(File&)>& write);
/// Writes a file with credentials, which at no moment can be read by anyone but its owner.
void save_private_file(const fs::path& path, std::string_view bytes);
/// Writes nothing and returns false unless the file still holds `expected`, which is compared at the last moment.
[[nodiscard]] bool save_if_unchanged(const fs::path& path, std::string_view expected, std::string_view bytes);

/// Returns the directory in which the file lies, or will lie, once symlinks are followed.
fs::path real_directory_of(const fs::path& path);
/// Tells whether two paths lead to one file through any kind of link. Paths of missing files are compared by spelling.
bool is_same_file(const fs::path& a, const fs::path& b);

}  // namespace gpuenv::os
