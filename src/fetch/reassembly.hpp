// Puts the ranges of a download in order.
//
// Bytes that come before their turn wait in temporary files, and are appended to the buffer once the gap before them
// has closed. A partial download thus never has a hole, and its size alone tells a later run where to resume.
#pragma once

#include <map>

#include "download_buffer.hpp"

namespace gpuenv::fetch {

/// Only the event loop's thread uses this class.
class Reassembly {
 public:
  explicit Reassembly(DownloadBuffer& buffer) : buffer_(buffer) {}

  /// Returns the number of bytes that have arrived, in order or not.
  [[nodiscard]] std::uint64_t received() const;
  /// Returns the first offset from `offset` on whose byte has not arrived.
  [[nodiscard]] std::uint64_t next_missing(std::uint64_t offset) const;
  /// Returns the end of the gap that `offset` lies in, which is UINT64_MAX for the last one.
  [[nodiscard]] std::uint64_t end_of_gap(std::uint64_t offset) const;
  /// Takes bytes that lie within one gap.
  void add(std::uint64_t offset, std::string_view bytes);
  /// Moves some of the bytes whose turn has come to the buffer. Returns whether it could move more.
  bool drain();

 private:
  struct Piece {
    std::unique_ptr<TemporaryFile> temporary;
    std::uint64_t size = 0;
  };

  DownloadBuffer& buffer_;
  std::map<std::uint64_t, Piece> pieces_;  // The key is a piece's offset in the download.
};

}  // namespace gpuenv::fetch
