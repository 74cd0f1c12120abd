#pragma once

#include <chrono>
#include <mutex>

#include "gpuenv/base/worker_pool.hpp"
#include "staging.hpp"

namespace gpuenv::store {

/// Publishes entries in batches on a thread of its own, while others are still being unpacked. Each batch syncs the
/// filesystem, so the disk works beside the processors, and the last batch has little left to wait for.
class Publisher {
 public:
  explicit Publisher(fs::path home) : home_(std::move(home)) {}

  /// Any thread may call this.
  void add(Staged entry);
  /// Starts a batch if one is due, and throws if the last one has failed.
  void poll();
  /// Returns once all entries are in the store.
  void finish();

 private:
  std::vector<Staged> take_waiting();

  const fs::path home_;
  std::mutex mutex_;
  std::vector<Staged> waiting_;
  std::chrono::steady_clock::time_point started_ = std::chrono::steady_clock::now();
  std::future<void> batch_;
  WorkerPool thread_{1};
};

}  // namespace gpuenv::store
