// Finds what a user has added to a prefix, or edited in it, since it was installed. No lockfile can restore that.
#pragma once

#include "gpuenv/prefix/survey.hpp"

namespace gpuenv::prefix {

/// Returns the changed paths, sorted and relative to the prefix. A directory that holds several changes and none of
/// gpuenv's files is listed once, with a final slash. Bytecode and other caches do not count. Whatever cannot be read
/// counts as changed.
Strings user_changes(const fs::path& prefix);
/// Does the same, for a caller that has read the file manifest.
Strings user_changes(const fs::path& prefix, const FileManifest& file_manifest, Listing listing);

}  // namespace gpuenv::prefix
