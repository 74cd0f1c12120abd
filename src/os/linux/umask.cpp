#include "gpuenv/os/umask.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include <optional>

namespace gpuenv::os {
namespace {

/// This holds the user's own umask once the process's has been changed.
std::optional<mode_t> users_umask;

}  // namespace

void share_with_group_of(const fs::path& directory) {
  struct stat status {};
  if (users_umask || stat(directory.c_str(), &status) != 0 || (status.st_mode & S_IWGRP) == 0) return;
  if ((status.st_mode & S_ISGID) == 0 && status.st_gid != getegid()) return;
  users_umask = umask(S_IRWXO);
  umask(*users_umask & ~static_cast<mode_t>(S_IRWXG));
}

OwnUmask::OwnUmask() {
  if (users_umask) previous_ = umask(*users_umask);
}

OwnUmask::~OwnUmask() {
  if (users_umask) umask(previous_);
}

}  // namespace gpuenv::os
