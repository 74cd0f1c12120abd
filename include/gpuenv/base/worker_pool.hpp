#pragma once

#include <chrono>
#include <cstddef>
#include <functional>
#include <memory>

namespace gpuenv {

/// Runs job(0) to job(count - 1) on a few threads, starting them in that order. After a job has
/// thrown, no further one starts. The destructor waits for those that are running.
class WorkerPool {
 public:
  WorkerPool(std::size_t threads, std::size_t count, std::function<void(std::size_t)> job);
  WorkerPool(const WorkerPool&) = delete;
  WorkerPool& operator=(const WorkerPool&) = delete;
  ~WorkerPool();

  /// Whether all jobs are done, after waiting at most `patience`. Rethrows the first job's exception
  /// as soon as there is one.
  bool wait_for(std::chrono::milliseconds patience);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace gpuenv
