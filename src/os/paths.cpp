#include "gpuenv/os/paths.hpp"

#include <algorithm>

#include "gpuenv/base/sha256.hpp"
#include "gpuenv/base/text.hpp"

namespace gpuenv::os {

bool is_within(const fs::path& path, const fs::path& directory) {
  return std::mismatch(directory.begin(), directory.end(), path.begin(), path.end()).first == directory.end();
}

bool is_digest_file(const fs::path& path) {
  std::error_code unreadable;
  const auto digest = Sha256::parse(path.filename().native());
  return digest && digest->hex() == path.filename().native() &&
         fs::is_regular_file(fs::symlink_status(path, unreadable));
}

bool is_contained_path(std::string_view path) {
  if (path.ends_with('/') || std::any_of(path.begin(), path.end(), is_control)) return false;
  do {
    const auto [part, rest] = cut(path, "/");
    if (part.empty() || part == "." || part == "..") return false;
    path = rest;
  } while (!path.empty());
  return true;
}

}  // namespace gpuenv::os
