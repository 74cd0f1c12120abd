// Entries that come from parts of one file.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "gpuenv/base/sha256.hpp"
#include "gpuenv/os/file.hpp"

namespace gpuenv::store {

/// A compressed tar inside a larger file, such as one package in a pack.
struct Slice {
  std::string name;  // Messages use this name.
  std::uint64_t offset = 0;
  std::uint64_t size = 0;
  Sha256 sha256;
};

}  // namespace gpuenv::store
