// The one way in which gpuenv runs work on other threads.
#pragma once

#include <cstddef>
#include <functional>
#include <future>
#include <memory>
#include <type_traits>
#include <utility>

namespace gpuenv {

/// Runs jobs on a bounded number of threads, and starts them in the order in which they were given. A thread is created
/// only when there is a job for it.
///
/// The destructor discards the jobs that have not started and waits for those that are running. A pool must therefore
/// be declared after everything that its jobs refer to.
class WorkerPool {
 public:
  explicit WorkerPool(std::size_t threads);
  WorkerPool(const WorkerPool&) = delete;
  WorkerPool& operator=(const WorkerPool&) = delete;
  ~WorkerPool();

  /// Queues a job whose result or exception goes to the returned future. Any thread may call this, and it never waits.
  template <class Job>
  [[nodiscard]] std::future<std::invoke_result_t<Job&>> submit(Job job) {
    const auto task = std::make_shared<std::packaged_task<std::invoke_result_t<Job&>()>>(std::move(job));
    auto result = task->get_future();
    add_each(1, [task](std::size_t /*index*/) { (*task)(); });
    return result;
  }

  // The remaining functions are for jobs without a result, and only the pool's owner may call them. Once such a job has
  // thrown, the pool starts nothing more, and its owner gets the first exception.

  /// Queues the jobs `job(0)` to `job(count - 1)`.
  void add_each(std::size_t count, std::function<void(std::size_t)> job);
  /// Queues a job that is too small to be worth waking a thread for, such as making one hard link. Such jobs are
  /// collected into batches, so this one may not start before `drain`. `bytes` is the amount that it holds or has to
  /// move. The call waits while too much is queued, which bounds the memory, and it may throw an earlier job's
  /// exception.
  void add(std::function<void()> job, std::size_t bytes = 0);
  /// Waits until all jobs are done, or throws as soon as one of them has thrown. Meanwhile it calls `poll` ten times a
  /// second, which may show progress, or may throw to stop waiting.
  void drain(const std::function<void()>& poll = {});

 private:
  class Queue;
  std::unique_ptr<Queue> queue_;
};

/// Runs `job(0)` to `job(count - 1)` on a pool of their own, and waits for them as `WorkerPool::drain` does. Passing
/// `os::check_interrupt` as `poll` makes Ctrl-C end the loop.
void parallel_for(std::size_t threads, std::size_t count, std::function<void(std::size_t)> job,
                  const std::function<void()>& poll);

}  // namespace gpuenv
