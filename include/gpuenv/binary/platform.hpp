#pragma once

#include <string>

#include "gpuenv/os/file.hpp"

namespace gpuenv::binary {

/// Names the platform that a library or a program was compiled for, as conda names its subdirs: "linux-aarch64". The
/// name may be one that gpuenv does not support, such as "linux-ppc64le", or else "another processor". The result is
/// empty for a file that is not a binary.
std::string platform_of(const fs::path& binary);

}  // namespace gpuenv::binary
