// Every file that gpuenv put into a prefix.
#pragma once

#include <map>
#include <string>

#include "gpuenv/lock/lock.hpp"

namespace gpuenv::prefix {

struct InstalledFile {
  bool is_link = false;
  std::uint64_t size = 0;
  std::string owner;  // the locked file that it came from, or `own_files`

  /// Whether the file at `path` still is of this kind and size.
  [[nodiscard]] bool matches(const fs::path& path) const;
};

inline constexpr const char* own_files = "gpuenv";

/// By path, relative to the prefix.
using Inventory = std::map<std::string, InstalledFile>;

void write_inventory(const fs::path& prefix, const Inventory& inventory);
Inventory read_inventory(const fs::path& prefix);

/// Python distributions that something else, such as pip, has added: "name-version".
Strings added_distributions(const fs::path& prefix, const lock::Target& target, const Inventory& inventory);

}  // namespace gpuenv::prefix
