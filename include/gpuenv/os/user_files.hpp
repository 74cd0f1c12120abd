// Writing a file that belongs to the user: a manifest, a lockfile, the configuration, or what `-o` names.
//
// Only the content changes. A symlink is followed, and a file keeps its owner, group, mode and hard links. A device or
// a pipe is written to. A regular file is replaced by a rename, so that readers see the old content or the new; where
// a rename cannot keep all that, the finished content is copied into the file instead.
#pragma once

#include <functional>
#include <optional>

#include "gpuenv/os/file.hpp"

namespace gpuenv::os {

/// Missing directories are made.
void save_file(const fs::path& path, std::string_view bytes);
void save_file_by(const fs::path& path, const std::function<void(File&)>& write);
/// For a file with credentials, which only its owner can read at any moment.
void save_private_file(const fs::path& path, std::string_view bytes);
/// Writes nothing and returns false unless the file still holds `expected`, which is compared at the last moment.
[[nodiscard]] bool save_if_unchanged(const fs::path& path, std::string_view expected, std::string_view bytes);

/// The directory in which the file lies, or will lie, once symlinks are followed.
fs::path real_directory_of(const fs::path& path);
/// Whether both name one file, by whatever links, or would if it existed.
bool is_same_file(const fs::path& a, const fs::path& b);

}  // namespace gpuenv::os
