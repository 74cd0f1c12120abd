// What a user has put into a prefix, or patched in it, since it was installed. No lockfile can bring that back.
#pragma once

#include "gpuenv/base/text.hpp"
#include "gpuenv/os/file.hpp"

namespace gpuenv::prefix {

/// Returns sorted paths, relative to the prefix. A directory that gpuenv put nothing into stands for all that is in it,
/// and ends in a slash. Bytecode and other caches do not count. Whatever cannot be read counts as changed.
Strings user_changes(const fs::path& prefix);

}  // namespace gpuenv::prefix
