// A home that a group shares works only if all of the group can read and remove what each of them makes in it.
#pragma once

#include "gpuenv/os/file.hpp"

namespace gpuenv::os {

/// If a group can write to `directory` and new files in it would be that group's, this takes the group's bits out of
/// the process's umask.
void share_with_group_of(const fs::path& directory);

/// While it lives, the umask is the user's own again. It is for whatever is made outside that directory.
class OwnUmask {
 public:
  OwnUmask();
  OwnUmask(const OwnUmask&) = delete;
  OwnUmask& operator=(const OwnUmask&) = delete;
  ~OwnUmask();

 private:
  unsigned previous_ = 0;
};

}  // namespace gpuenv::os
