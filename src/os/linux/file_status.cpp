#include "gpuenv/os/file_status.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "gpuenv/os/system_error.hpp"
#include "status.hpp"

namespace gpuenv::os {

std::optional<FileStatus> status_of(const fs::path& path) {
  return status_at(AT_FDCWD, path.c_str());
}

std::optional<FileStatus> status_at(int directory, const char* path) {
  struct stat status {};
  if (fstatat(directory, path, &status, AT_SYMLINK_NOFOLLOW) != 0) return std::nullopt;
  const auto since_1970 = [](const timespec& time) {
    return std::chrono::seconds(time.tv_sec) + std::chrono::nanoseconds(time.tv_nsec);
  };
  return FileStatus{S_ISDIR(status.st_mode), S_ISLNK(status.st_mode),    static_cast<std::uint64_t>(status.st_size),
                    status.st_nlink,         since_1970(status.st_mtim), since_1970(status.st_ctim)};
}

void touch(const fs::path& path) {
  File::append(path);
  if (utimensat(AT_FDCWD, path.c_str(), nullptr, AT_SYMLINK_NOFOLLOW) != 0) throw system_error("write", path.native());
}

bool overrides_permissions() {
  return geteuid() == 0;
}

}  // namespace gpuenv::os
