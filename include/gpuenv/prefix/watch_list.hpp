// Tells that a prefix is as it was, at a third of the cost of a survey.
//
// Adding, removing or replacing a file changes its directory. A file can also be written in place, but a hard link into
// the store is read-only. So .gpuenv/watched lists the directories, and the files that are not such links. It also has
// Python's modules and the shared libraries, since those are what people force an edit on.
#pragma once

#include <optional>

#include "gpuenv/prefix/file_manifest.hpp"

namespace gpuenv::prefix {

/// Writes the list, and returns the present state of what it names. Returns nothing if the home is read-only, or if
/// the filesystem's clock is so coarse that the next change could leave that state as it is.
std::optional<std::uint64_t> start_watching(const fs::path& prefix, const FileManifest& file_manifest);
/// Returns nothing if the prefix has no list.
std::optional<std::uint64_t> watched_state(const fs::path& prefix);

}  // namespace gpuenv::prefix
