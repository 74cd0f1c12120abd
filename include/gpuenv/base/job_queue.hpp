#pragma once

#include <cstddef>
#include <functional>
#include <memory>

namespace gpuenv {

/// Runs small jobs on a few threads while their owner goes on adding more. Jobs start in the order given, in
/// batches. After one has thrown, no further batch starts. The destructor waits only for those that are running.
class JobQueue {
 public:
  explicit JobQueue(std::size_t threads);
  JobQueue(const JobQueue&) = delete;
  JobQueue& operator=(const JobQueue&) = delete;
  ~JobQueue();

  /// `bytes` is what the job holds or has to move. Waits while too much is queued.
  void add(std::function<void()> job, std::size_t bytes = 0);
  /// Waits for all jobs, and rethrows the first exception.
  void drain();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace gpuenv
