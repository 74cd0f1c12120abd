// Reads the central directory at the end of a zip file, and nothing else of it. libarchive visits every member's header
// to list a zip, which over HTTP would mean fetching most of a wheel just to read its metadata.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "gpuenv/archive/source.hpp"
#include "gpuenv/archive/zip_entry.hpp"

namespace gpuenv::archive {

/// This much of a zip's end is read first. For a small zip, that is all of it.
inline constexpr std::uint64_t zip_tail_size = 128U << 10U;

std::vector<ZipEntry> read_zip_directory(const Source& source);
/// Reads one small member into memory, and checks its checksum.
std::string read_zip_member(const Source& source, const ZipEntry& entry);

}  // namespace gpuenv::archive
