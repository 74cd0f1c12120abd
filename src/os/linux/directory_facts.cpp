#include "gpuenv/os/directory_facts.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>

namespace gpuenv::os {

std::string identity_of(const fs::path& directory) {
  struct statx status {};
  if (statx(AT_FDCWD, directory.c_str(), 0, STATX_INO | STATX_BTIME, &status) != 0) return "";
  // Inode numbers are used again, so the time of birth is added. Device numbers differ between a filesystem's clients.
  const statx_timestamp born = (status.stx_mask & STATX_BTIME) != 0 ? status.stx_btime : statx_timestamp{};
  return fmt::format("{}@{}.{}", status.stx_ino, born.tv_sec, born.tv_nsec);
}

bool is_writable(const fs::path& directory) {
  if (access(directory.c_str(), W_OK) == 0) return true;
  return errno == ENOENT && directory.has_relative_path() && is_writable(directory.parent_path());
}

bool is_own_file(const fs::path& file) {
  struct stat entry {};
  return lstat(file.c_str(), &entry) == 0 && entry.st_uid == geteuid();
}

bool is_strangers_file(const fs::path& file) {
  struct stat directory {};
  struct stat entry {};
  return stat((file.parent_path() / ".").c_str(), &directory) == 0 && (directory.st_mode & S_IWOTH) != 0 &&
         lstat(file.c_str(), &entry) == 0 && entry.st_uid != geteuid() && entry.st_uid != 0;
}

}  // namespace gpuenv::os
