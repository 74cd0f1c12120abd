#pragma once

#include <cstdint>
#include <span>

#include "gpuenv/base/sha256.hpp"

namespace gpuenv::fetch {

/// A file on its way to the disk, which is hashed as it arrives and can be read while it grows. The disk is the only
/// buffer between the network and the reader, so memory use does not depend on the file's size and a slow reader never
/// holds up the transfer. All methods are thread-safe.
class Download {
 public:
  virtual ~Download() = default;

  /// Waits until there are bytes at `offset`. Returns 0 at the end, and throws if the transfer failed.
  virtual std::size_t read(std::uint64_t offset, std::span<char> buffer) = 0;
  /// Waits for the last byte, and returns the digest of the whole file.
  virtual Sha256 finish() = 0;
  [[nodiscard]] virtual std::uint64_t received() const = 0;
  /// Stops the transfer and makes the waiting readers throw.
  virtual void cancel() = 0;
  /// Tells whether the bytes came from more than one response.
  [[nodiscard]] virtual bool was_resumed() const { return false; }
};

}  // namespace gpuenv::fetch
