// Holds a download's bytes between the event loop, which appends them in order, and the reader.
//
// As a rule they go to the partial download, so that a later run can resume and a slow reader never holds up the
// transfer. On a fast link that copy costs more than it could save, so from some point on the bytes are streamed
// through a ring in memory. If the reader then stays away for too long, the rest goes to a temporary file:
//
//     | the partial download | the ring, which holds only the latest bytes | the overflow |
#pragma once

#include <algorithm>
#include <array>
#include <atomic>
#include <condition_variable>
#include <exception>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>

#include "gpuenv/base/sha256.hpp"
#include "temporary_file.hpp"

namespace gpuenv::fetch {

class DownloadBuffer {
 public:
  /// The end of a file stays in the ring, and this much holds the directory of a zip with some 30,000 members.
  static constexpr std::size_t ring_size = 4U << 20U;

  /// The reader calls `wake_writer` when it has made the room that the writer waits for, but never after a failure.
  DownloadBuffer(fs::path destination, std::function<void()> wake_writer)
      : destination_(std::move(destination)), wake_writer_(std::move(wake_writer)) {}

  // Only the writer calls the following.

  /// Takes over the bytes that the partial download holds from an earlier run.
  void adopt_partial_download();
  /// Sends the further bytes through memory. Only the first call has an effect.
  void start_streaming();
  /// Sends all further bytes to the disk.
  void stop_streaming();
  [[nodiscard]] bool is_streaming() const { return size_ >= stream_start_ && size_ < stream_end_; }
  /// Returns the number of bytes that a later run cannot resume after.
  [[nodiscard]] std::uint64_t unsaved() const { return size_ - std::min<std::uint64_t>(size_, stream_start_); }
  /// Tells whether `append` can take this many bytes, which must be at most half of the ring. If it cannot, the reader
  /// wakes the writer once half of the ring is free.
  bool has_room(std::size_t bytes);
  void append(std::string_view bytes);
  /// Wakes the reader for what has been appended. `append` does so only once a good amount has gathered.
  void announce();
  void close();
  /// Makes a file beside the partial download, and throws if the buffer has failed.
  std::unique_ptr<TemporaryFile> make_temporary_file();

  // Any thread may call the following.

  [[nodiscard]] std::uint64_t size() const { return size_; }
  /// Tells whether the buffer has been closed or has failed.
  [[nodiscard]] bool has_ended() const { return has_ended_; }
  /// Makes the reader throw. No file is created or written once this has returned.
  void fail(std::exception_ptr failure);
  /// Fails in the way that `Download::needs_disk` reports.
  void fail_for_streaming();
  [[nodiscard]] bool needs_disk() const { return needs_disk_; }
  /// These two do the work of `Download`. They call `on_delay` ten times a second while nothing arrives, and
  /// `await_digest` returns nullopt whenever something has.
  std::size_t read(std::uint64_t offset, std::span<char> buffer, const std::function<void()>& on_delay);
  std::optional<Sha256> await_digest(const std::function<void()>& on_delay);

 private:
  static constexpr std::uint64_t never = UINT64_MAX;

  /// Opens the partial download at the first byte, so that waiting transfers hold no descriptor.
  os::File& partial_download();
  std::size_t store(std::string_view bytes);
  [[nodiscard]] std::uint64_t free_in_ring() const;
  void move_reader(std::uint64_t offset);
  void await_bytes(std::unique_lock<std::mutex>& lock, std::uint64_t offset, const std::function<void()>& on_delay);

  const fs::path destination_;
  const std::function<void()> wake_writer_;
  Hasher hasher_;
  std::uint64_t announced_ = 0;
  std::mutex writing_;
  std::optional<os::File> partial_download_;
  std::unique_ptr<std::array<char, ring_size>> ring_;
  std::optional<TemporaryFile> overflow_;

  std::mutex mutex_;
  std::condition_variable changed_;
  std::atomic<std::uint64_t> size_{0};
  std::atomic<bool> has_ended_{false};
  std::atomic<bool> needs_disk_{false};
  std::uint64_t stream_start_ = never;
  std::uint64_t stream_end_ = never;
  std::uint64_t ring_end_ = 0;  // The writer has filled the ring up to this offset, or is doing so.
  std::uint64_t reader_ = 0;    // The reader's latest read began at this offset.
  bool is_writer_waiting_ = false;
  std::optional<Sha256> digest_;
  std::exception_ptr failure_;
};

}  // namespace gpuenv::fetch
