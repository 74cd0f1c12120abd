// The list of every file that gpuenv put into a prefix.
#pragma once

#include <map>
#include <string>

#include "gpuenv/lock/lockfile.hpp"

namespace gpuenv::prefix {

struct InstalledFile {
  bool is_link = false;
  std::uint64_t size = 0;
  std::string owner;  // This is the `file` of the locked package that it came from, or `own_files`.

  /// Tells whether the file at `path` still has this kind and size.
  [[nodiscard]] bool matches(const fs::path& path) const;
};

/// The owner of the files that come from no package.
inline constexpr const char* own_files = "gpuenv";

/// The keys are paths relative to the prefix.
using FileManifest = std::map<std::string, InstalledFile>;

fs::path file_manifest_path(const fs::path& prefix);
void write_file_manifest(const fs::path& prefix, const FileManifest& file_manifest);
FileManifest read_file_manifest(const fs::path& prefix);

/// Lists the Python packages that something else, such as pip, has added to the prefix, each as "name-version".
Strings added_distributions(const fs::path& prefix, const lock::Target& target, const FileManifest& file_manifest);

}  // namespace gpuenv::prefix
