#include "download_buffer.hpp"

#include <cstring>
#include <utility>

#include "gpuenv/base/error.hpp"
#include "gpuenv/base/waits.hpp"

namespace gpuenv::fetch {
namespace {

/// A decoder gives back the few bytes that it has read too far, so the ring keeps this many behind the reader.
constexpr std::uint64_t kept_behind = 4096;
constexpr std::uint64_t announcement_step = 256U << 10U;

}  // namespace

os::File& DownloadBuffer::partial_download() {
  if (!partial_download_) partial_download_.emplace(os::File::append(destination_));
  return *partial_download_;
}

void DownloadBuffer::adopt_partial_download() {
  {
    const std::lock_guard lock(writing_);
    if (has_ended_ || !fs::exists(destination_)) return;
    partial_download();
  }
  std::string bytes(1U << 20U, '\0');
  while (const std::size_t count = has_ended_ ? 0 : partial_download().read_at(size_, bytes)) {
    hasher_.update({bytes.data(), count});
    size_ += count;
    announce();
  }
}

void DownloadBuffer::start_streaming() {
  if (ring_) return;
  ring_ = std::make_unique<std::array<char, ring_size>>();
  const std::lock_guard lock(mutex_);
  stream_start_ = ring_end_ = size_;
}

void DownloadBuffer::stop_streaming() {
  const std::lock_guard lock(mutex_);
  if (is_streaming()) stream_end_ = size_;
}

std::uint64_t DownloadBuffer::free_in_ring() const {
  const std::uint64_t needed_from = std::max(stream_start_, reader_ - std::min(reader_, kept_behind));
  return ring_size - std::min<std::uint64_t>(ring_size, ring_end_ - std::min(ring_end_, needed_from));
}

bool DownloadBuffer::has_room(std::size_t bytes) {
  if (!is_streaming()) return true;
  const std::lock_guard lock(mutex_);
  is_writer_waiting_ = free_in_ring() < bytes;
  return !is_writer_waiting_;
}

/// Stores as many of the bytes as go to one place, and returns their number.
std::size_t DownloadBuffer::store(std::string_view bytes) {
  if (size_ < stream_start_) {
    partial_download().write(bytes);
  } else if (size_ < stream_end_) {
    const std::size_t at = size_ % ring_size;
    bytes = bytes.substr(0, ring_size - at);
    std::unique_lock lock(mutex_);
    // The reader has gone back since `has_room` was asked, and may be copying what would be overwritten.
    if (free_in_ring() < bytes.size()) {
      stream_end_ = size_;
      return 0;
    }
    ring_end_ = size_ + bytes.size();
    lock.unlock();
    std::memcpy(&(*ring_)[at], bytes.data(), bytes.size());
  } else {
    if (!overflow_) overflow_.emplace(destination_);
    overflow_->file().write(bytes);
  }
  return bytes.size();
}

void DownloadBuffer::append(std::string_view bytes) {
  try {
    const std::lock_guard lock(writing_);
    if (has_ended_) return;
    hasher_.update(bytes);
    while (!bytes.empty()) {
      const std::size_t count = store(bytes);
      size_ += count;
      bytes.remove_prefix(count);
    }
  } catch (...) {
    // After half a write the file differs from what was hashed, so nothing may be added to it.
    fail(std::current_exception());
    throw;
  }
  if (size_ - announced_ >= announcement_step) announce();
}

void DownloadBuffer::announce() {
  if (std::exchange(announced_, size_) == size_) return;
  // Taking the lock ensures that the reader has either seen the new size or begun to wait.
  std::unique_lock(mutex_).unlock();
  changed_.notify_all();
}

void DownloadBuffer::close() {
  const std::lock_guard lock(mutex_);
  if (!has_ended_.exchange(true)) digest_ = hasher_.finish();
  changed_.notify_all();
}

std::unique_ptr<TemporaryFile> DownloadBuffer::make_temporary_file() {
  const std::lock_guard lock(writing_);
  if (failure_) std::rethrow_exception(failure_);
  return std::make_unique<TemporaryFile>(destination_);
}

void DownloadBuffer::fail(std::exception_ptr failure) {
  const std::scoped_lock lock(writing_, mutex_);
  has_ended_ = true;
  if (!failure_) failure_ = std::move(failure);
  changed_.notify_all();
}

void DownloadBuffer::fail_for_streaming() {
  needs_disk_ = true;
  fail(std::make_exception_ptr(Error(Failure::other, "the download has to be written to the disk")));
}

void DownloadBuffer::move_reader(std::uint64_t offset) {
  reader_ = offset;
  if (!is_writer_waiting_ || has_ended_ || free_in_ring() < ring_size / 2) return;
  is_writer_waiting_ = false;
  wake_writer_();
}

void DownloadBuffer::await_bytes(std::unique_lock<std::mutex>& lock, std::uint64_t offset,
                                 const std::function<void()>& on_delay) {
  while (!changed_.wait_for(lock, wait_poll_interval, [&] { return has_ended_ || size_ > offset; })) on_delay();
  if (failure_) std::rethrow_exception(failure_);
}

std::size_t DownloadBuffer::read(std::uint64_t offset, std::span<char> buffer, const std::function<void()>& on_delay) {
  std::unique_lock lock(mutex_);
  move_reader(offset);
  await_bytes(lock, offset, on_delay);
  if (offset >= size_) return 0;
  const auto up_to = [&](std::uint64_t end) {
    return buffer.first(std::min<std::uint64_t>({buffer.size(), end - offset, size_ - offset}));
  };
  const auto [start, end, ring_end] = std::tuple(stream_start_, stream_end_, ring_end_);
  buffer = up_to(offset < start ? start : offset < end ? end : never);
  lock.unlock();

  if (offset < start) return partial_download_.value().read_at(offset, buffer);
  if (offset >= end) return overflow_.value().file().read_at(offset - end, buffer);
  if (offset + ring_size < ring_end) {
    fail_for_streaming();
    return read(offset, buffer, on_delay);
  }
  const std::size_t count = std::min<std::size_t>(buffer.size(), ring_size - offset % ring_size);
  std::memcpy(buffer.data(), &(*ring_)[offset % ring_size], count);
  return count;
}

std::optional<Sha256> DownloadBuffer::await_digest(const std::function<void()>& on_delay) {
  std::unique_lock lock(mutex_);
  // A reader that wants the end has no use for what lies before it.
  move_reader(never);
  await_bytes(lock, size_, on_delay);
  return digest_;
}

}  // namespace gpuenv::fetch
