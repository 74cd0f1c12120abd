#pragma once

#include <isa-l/igzip_lib.h>

#include <memory>
#include <optional>

#include "gpuenv/archive/zip_directory.hpp"

namespace gpuenv::archive {

/// A zip's members from front to back, through ISA-L, which inflates three times as fast as libarchive's zlib.
/// It throws Failure::download also for a valid zip that cannot be read this way.
class ZipStream {
 public:
  explicit ZipStream(Source source);

  /// Passes over the rest of the current member. Nothing after the last.
  std::optional<std::string> next();
  /// The current member's next bytes; 0 at its end, once its checksum is right.
  std::size_t read(std::span<char> buffer);
  [[nodiscard]] std::int64_t modified() const { return modified_; }
  /// Of what was read of the current member.
  [[nodiscard]] std::uint32_t checksum() const { return crc_; }

 private:
  std::size_t inflate(std::span<char> buffer);
  void finish_member();

  Source source_;
  std::uint64_t position_ = 0;  // of the first byte that was not fetched
  std::string input_;
  std::unique_ptr<inflate_state> state_;

  ZipEntry member_;  // `offset` is that of its data
  std::int64_t modified_ = 0;
  bool has_descriptor_ = false;
  bool is_zip64_ = false;
  bool is_open_ = false;
  std::uint64_t produced_ = 0;
  std::uint32_t crc_ = 0;
};

}  // namespace gpuenv::archive
