// What the system knows about a directory besides its path.
#pragma once

#include <string>

#include "gpuenv/os/file.hpp"

namespace gpuenv::os {

/// Returns a text that stays the same when the directory is renamed, and that differs for a copy of it. It is empty if
/// the directory cannot be reached.
std::string identity_of(const fs::path& directory);
/// Tells whether this user could make a file in the directory, after making the directory if it is missing.
bool is_writable(const fs::path& directory);
/// Tells whether the file belongs to this user.
bool is_own_file(const fs::path& file);
/// Tells whether the file belongs to another user, and lies in a directory in which every user may make files.
bool is_strangers_file(const fs::path& file);

}  // namespace gpuenv::os
