#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "gpuenv/archive/member.hpp"
#include "gpuenv/base/sha256.hpp"
#include "gpuenv/base/text.hpp"
#include "gpuenv/os/file.hpp"

namespace gpuenv::store {

/// An unpacked archive in the store.
struct Entry {
  Sha256 sha256;
  std::uint64_t size = 0;                // This is the size of the archive.
  fs::path root;                         // This directory holds the unpacked files, which are read-only.
  std::vector<archive::Member> members;  // These are sorted by path.

  /// Returns null when the entry has no member at `path`.
  [[nodiscard]] const archive::Member* find(std::string_view path) const;
  [[nodiscard]] Strings paths() const;
};

}  // namespace gpuenv::store
