#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "gpuenv/base/sha256.hpp"

namespace gpuenv::fetch {

struct DownloadOptions {
  std::optional<std::uint64_t> size;  // The download fails if the file is larger than this.
  /// The caller checks the digest, so parts of a large file may come over several connections.
  bool allows_ranges = false;
  /// The caller reads on one thread from front to back, and goes back only within the file's last megabytes. On a fast
  /// link the bytes may then pass through memory, where they are lost to a later run and to a second reading.
  bool allows_streaming = false;
};

/// A file that is hashed as it arrives, and can be read while it grows. Memory use does not depend on the file's size.
/// All methods are thread-safe.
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
  [[nodiscard]] virtual bool was_resumed() const = 0;
  /// Tells whether the download has failed only because it was streamed, so that one without streaming should follow.
  [[nodiscard]] virtual bool needs_disk() const = 0;
};

}  // namespace gpuenv::fetch
