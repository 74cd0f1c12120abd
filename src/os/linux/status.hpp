#pragma once

#include <optional>

namespace gpuenv::os {

struct FileStatus;

/// Works like `status_of`, for a path that is relative to an open directory or to `AT_FDCWD`.
std::optional<FileStatus> status_at(int directory, const char* path);

}  // namespace gpuenv::os
