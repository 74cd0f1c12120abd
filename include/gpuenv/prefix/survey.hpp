// Compares a prefix with its file manifest by the status of each file, and reads no content.
#pragma once

#include "gpuenv/prefix/file_manifest.hpp"

namespace gpuenv::prefix {

/// The paths are sorted, and relative to the prefix. Bytecode is left out.
struct Survey {
  Strings missing;
  Strings altered;   // These files have another kind or size.
  Strings suspects;  // These may have been written since they were installed, which only their hashes can tell.
  /// These have been added since the installation, and are no caches. A directory stands for its files, with a final
  /// slash, if it cannot be read, or if it has several and gpuenv installed nothing in it.
  Strings added;
  /// Maps each owner to a number that changes when one of its files does. It is the same in every prefix that has the
  /// package as the store has it. Additions count for `own_files`.
  std::map<std::string, std::uint64_t, std::less<>> stamps;

  bool operator==(const Survey&) const = default;
};

/// Says which directories are searched for additions.
enum class Listing {
  changed,  // A directory is passed over if its times and its number of subdirectories show that it has none.
  all,      // This takes twice as long, and does not rely on how the filesystem keeps those.
};

Survey survey(const fs::path& prefix, const FileManifest& file_manifest, Listing listing = Listing::changed);

/// Tells whether a path is or lies in a cache, or a record of gpuenv or conda, which never counts as a user's work.
bool is_disposable(std::string_view path);

}  // namespace gpuenv::prefix
