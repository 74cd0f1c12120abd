// Entries that come from a directory instead of an archive.
#pragma once

#include "gpuenv/base/sha256.hpp"
#include "gpuenv/base/text.hpp"
#include "gpuenv/os/file.hpp"

namespace gpuenv::store {

/// Returns a digest of the names, types and content of these files and symlinks. Lockfiles hold it, so the way in which
/// it is computed must never change.
Sha256 digest_of_tree(const fs::path& directory, Strings paths);

}  // namespace gpuenv::store
