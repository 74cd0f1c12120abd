// A zip file's central directory. libarchive visits every member's header to list a zip, which over
// HTTP means fetching most of it; this reads the tail alone.
#pragma once

#include "gpuenv/archive/unpack.hpp"

namespace gpuenv::archive {

/// How much of a zip's end is read first. Small zips fit whole.
inline constexpr std::uint64_t zip_tail_size = 128U << 10U;

struct ZipEntry {
  std::string name;
  std::uint16_t method = 0;
  std::uint32_t crc = 0;
  std::uint64_t compressed_size = 0;
  std::uint64_t size = 0;
  std::uint64_t offset = 0;  // of the local header
  std::uint32_t mode = 0;    // Unix mode bits, or 0
};

std::vector<ZipEntry> read_zip_directory(const Source& source);
/// One small member, in memory.
std::string read_zip_member(const Source& source, const ZipEntry& entry);

}  // namespace gpuenv::archive
