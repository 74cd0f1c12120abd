#pragma once

#include <vector>

#include "gpuenv/os/process.hpp"

namespace gpuenv::binary {

/// An environment variable that lists the directories in which programs or libraries are looked for, such as PATH.
struct PathVariable {
  const char* name;
  char separator;

  /// Returns the directories in their order. Empty entries are left out.
  [[nodiscard]] std::vector<fs::path> directories(const os::Environment& environment) const;
  /// Puts `directory` first, and sets the variable if it was unset.
  void prepend(os::Environment& environment, const fs::path& directory) const;
};

}  // namespace gpuenv::binary
