#pragma once

#include <cstdint>
#include <string>

namespace gpuenv::archive {

/// What a zip file records about one of its members.
struct ZipEntry {
  std::string name;
  std::uint16_t method = 0;
  std::uint32_t crc = 0;
  std::uint64_t compressed_size = 0;
  std::uint64_t size = 0;
  std::uint64_t offset = 0;  // This is the offset of the member's local header.
  std::uint32_t mode = 0;    // These are the Unix mode bits, or 0.
};

}  // namespace gpuenv::archive
