#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>

#include "gpuenv/os/file.hpp"

namespace gpuenv::archive {

/// The bytes of an archive, which may still be arriving.
struct Source {
  /// Waits until there are bytes at an offset, reads some of them and returns their number. It returns 0 at the end.
  std::function<std::size_t(std::uint64_t, std::span<char>)> read;
  /// Waits for the end, and returns the size.
  std::function<std::uint64_t()> size;

  /// Makes a source that reads from `file`, which must outlive it.
  static Source of(const os::File& file);
  /// Reads `length` bytes, and throws Failure::download if the source ends first.
  [[nodiscard]] std::string read_exactly(std::uint64_t offset, std::size_t length) const;
};

}  // namespace gpuenv::archive
