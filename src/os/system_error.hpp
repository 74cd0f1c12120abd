#pragma once

#include <cerrno>
#include <string>
#include <system_error>

#include "gpuenv/base/error.hpp"
#include "gpuenv/base/text.hpp"
#include "gpuenv/os/disk.hpp"

namespace gpuenv::os {

/// "cannot <action> <subject>: <the system's reason>".
inline Error system_error(const char* action, const std::string& subject, int code = errno) {
  return Error(Failure::other,
               std::string("cannot ") + action + " " + subject + ": " + std::generic_category().message(code))
      .with_hint(disk_hint(code));
}

/// An error in writing `staged`, whose name means nothing to a user, as one in writing `path`.
inline Error naming_destination(const Error& error, const fs::path& staged, const fs::path& path) {
  return Error(error.failure(), replace_all(error.what(), staged.native(), path.native()))
      .with_hint(join(error.hints(), "; "));
}

}  // namespace gpuenv::os
