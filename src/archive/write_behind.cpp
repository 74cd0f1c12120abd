#include "write_behind.hpp"

#include "gpuenv/base/worker_pool.hpp"
#include "gpuenv/os/disk.hpp"
#include "gpuenv/os/system.hpp"

namespace gpuenv::archive {
namespace {

constexpr std::uint64_t sync_step = 4U << 20U;
constexpr std::uint64_t network_sync_step = 16U << 20U;
/// Smaller files are left to the final sync, which writes many of them in one request.
constexpr std::uint64_t smallest_early_sync = 256U << 10U;
constexpr std::uint64_t cached_start = 16U << 20U;
constexpr std::uint64_t cached_end = 12U << 20U;

}  // namespace

// Windows and network filesystems cannot remove a directory while another thread has a file in it open.
WriteBehind::WriteBehind(const fs::path& directory)
    : is_local_(is_linux(os::platform()) && os::is_on_local_filesystem(directory)) {}

/// Starting a write waits while the disk's queue is full, so another thread does it. That opens the file anew, because
/// a long backlog would otherwise use up the descriptors.
void WriteBehind::start_writing(fs::path path, std::uint64_t size) const {
  static WorkerPool writer(1);
  static_cast<void>(writer.submit([permission = permission_, path = std::move(path), size] {
    std::unique_lock lock(permission->mutex);
    if (permission->is_withdrawn) return;
    os::File file = os::File::open(path);
    lock.unlock();
    file.start_sync();
    if (size >= cached_start + sync_step + cached_end) file.release_cache(size - cached_end - sync_step, sync_step);
  }));
}

void WriteBehind::stop() {
  if (!permission_) return;
  const std::lock_guard lock(permission_->mutex);
  permission_->is_withdrawn = true;
}

void WriteBehind::note_growth(os::File& file, const fs::path& path, std::uint64_t size, std::uint64_t added) const {
  if (is_local_ && size % sync_step < added) start_writing(path, size - size % sync_step);
  if (!is_local_ && size % network_sync_step < added) file.start_sync();
}

void WriteBehind::note_end(const fs::path& path, std::uint64_t size) const {
  if (is_local_ && size >= smallest_early_sync) start_writing(path, 0);
}

}  // namespace gpuenv::archive
