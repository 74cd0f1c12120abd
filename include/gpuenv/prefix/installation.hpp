// Where and how a prefix was installed, which its lockfile does not say. It is kept in .gpuenv/installation.json.
#pragma once

#include <optional>

#include "gpuenv/os/file.hpp"

namespace gpuenv::prefix {

struct Installation {
  fs::path location;      // Its files name this path. It is empty for a prefix of an earlier release.
  bool copied = false;    // No file is a hard link into the store.
  bool compiled = false;  // All bytecode has been compiled.

  /// Tells whether `prefix` is another directory than the one that was installed, and not only another path to it.
  [[nodiscard]] bool has_moved_to(const fs::path& prefix) const;
};

/// Returns the defaults if the prefix has no record.
Installation read_installation(const fs::path& prefix);
void write_installation(const fs::path& prefix, const Installation& installation);

/// Returns where the prefix was installed, if it has been moved or copied since. Without a record, its scripts tell.
std::optional<fs::path> moved_from(const fs::path& prefix);
bool has_hard_links(const fs::path& prefix);

}  // namespace gpuenv::prefix
