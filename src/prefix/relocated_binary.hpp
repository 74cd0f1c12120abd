// Puts a prefix's path into a binary of a conda package, and takes it out again. Both work piece by piece, so as to
// bound the memory used.
#pragma once

#include <optional>

#include "gpuenv/base/sha256.hpp"
#include "gpuenv/os/file.hpp"

namespace gpuenv::prefix {

void copy_relocated(const os::File& from, os::File to, std::string_view placeholder, std::string_view prefix);

/// Returns the digest of the file of which `relocated` is such a copy, or nothing if it cannot be one. The original
/// must not have held `prefix`.
std::optional<Sha256> digest_before_relocation(const os::File& relocated, std::string_view placeholder,
                                               std::string_view prefix);

}  // namespace gpuenv::prefix
