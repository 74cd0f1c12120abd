#pragma once

#include <isa-l/igzip_lib.h>

#include <memory>
#include <optional>

#include "gpuenv/archive/source.hpp"
#include "gpuenv/archive/zip_entry.hpp"

namespace gpuenv::archive {

/// Reads a zip's members from front to back with ISA-L, which inflates three times as fast as the zlib in libarchive.
/// It also throws Failure::download for a valid zip that cannot be read in this way.
class ZipStream {
 public:
  explicit ZipStream(Source source);

  /// Skips the rest of the current member, and returns the next one's name. Returns nullopt after the last member.
  std::optional<std::string> next();
  /// Reads the current member's next bytes. At its end, this verifies the checksum and returns 0.
  std::size_t read(std::span<char> buffer);
  [[nodiscard]] std::int64_t modified() const { return modified_; }
  /// Returns the CRC-32 of what has been read of the current member.
  [[nodiscard]] std::uint32_t checksum() const { return crc_; }

 private:
  std::size_t inflate(std::span<char> buffer);
  void finish_member();

  Source source_;
  // This is the offset of the first byte that has not been fetched from the source.
  std::uint64_t position_ = 0;
  std::string input_;
  std::unique_ptr<inflate_state> state_;

  ZipEntry member_;  // Here `offset` is that of the member's data, and not of its header.
  std::int64_t modified_ = 0;
  bool has_descriptor_ = false;
  bool is_zip64_ = false;
  bool is_open_ = false;
  std::uint64_t produced_ = 0;
  std::uint32_t crc_ = 0;
};

}  // namespace gpuenv::archive
