#pragma once

#include <cerrno>
#include <string>
#include <system_error>

#include "gpuenv/base/error.hpp"
#include "gpuenv/os/disk.hpp"

namespace gpuenv::os {

/// "cannot <action> <subject>: <the system's reason>".
inline Error system_error(const char* action, const std::string& subject, int code = errno) {
  return Error(Failure::other,
               std::string("cannot ") + action + " " + subject + ": " + std::generic_category().message(code))
      .with_hint(disk_hint(code));
}

}  // namespace gpuenv::os
