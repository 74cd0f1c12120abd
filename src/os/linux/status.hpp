#pragma once

#include "gpuenv/os/file_status.hpp"

namespace gpuenv::os {

/// Works like `status_of`, for a path that is relative to an open directory or to `AT_FDCWD`.
std::optional<FileStatus> status_at(int directory, const char* path);

}  // namespace gpuenv::os
