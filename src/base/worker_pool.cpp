#include "gpuenv/base/worker_pool.hpp"

#include <algorithm>
#include <chrono>
#include <condition_variable>
#include <deque>
#include <exception>
#include <mutex>
#include <thread>
#include <vector>

namespace gpuenv {
namespace {

// A batch of small jobs is handed to the threads once it has this many jobs or this many bytes.
constexpr std::size_t batch_jobs = 128;
constexpr std::size_t batch_bytes = 1U << 20U;
constexpr std::size_t most_unfinished_batches = 48;
constexpr std::chrono::milliseconds poll_interval{100};

/// The calls `job(0)` to `job(count - 1)`, which several threads may share. A single job or a batch has a count of 1.
struct Work {
  std::function<void(std::size_t)> job;
  std::size_t count = 0;
  std::size_t started = 0;
};

}  // namespace

class WorkerPool::Queue {
 public:
  explicit Queue(std::size_t threads) : most_threads_(std::max<std::size_t>(threads, 1)) {}
  Queue(const Queue&) = delete;
  Queue& operator=(const Queue&) = delete;

  ~Queue() {
    const std::lock_guard lock(mutex_);
    stopping_ = true;
    has_work_.notify_all();
  }

  void push(std::size_t count, std::function<void(std::size_t)> job) {
    if (count == 0) return;
    auto work = std::make_shared<Work>(Work{std::move(job), count});
    const std::lock_guard lock(mutex_);
    while (threads_.size() < std::min(most_threads_, unfinished_ + count)) threads_.emplace_back([this] { serve(); });
    waiting_.push_back(std::move(work));
    unfinished_ += count;
    count == 1 ? has_work_.notify_one() : has_work_.notify_all();
  }

  /// Adds a small job to the batch, and returns whether the batch is full.
  bool collect(std::function<void()> job, std::size_t bytes) {
    batch_.push_back(std::move(job));
    batched_bytes_ += bytes;
    return batch_.size() >= batch_jobs || batched_bytes_ >= batch_bytes;
  }

  void push_batch() {
    if (batch_.empty()) return;
    batched_bytes_ = 0;
    push(1, [jobs = std::exchange(batch_, {})](std::size_t /*index*/) {
      for (const auto& job : jobs) job();
    });
  }

  /// Waits until at most `limit` calls are unfinished. Returns false if `poll_interval` passes first.
  bool await(std::size_t limit) {
    std::unique_lock lock(mutex_);
    awaited_ = limit;
    const bool is_reached = has_room_.wait_for(lock, poll_interval, [&] { return failure_ || unfinished_ <= limit; });
    if (failure_) std::rethrow_exception(failure_);
    return is_reached;
  }

 private:
  void serve() {
    std::unique_lock lock(mutex_);
    while (true) {
      has_work_.wait(lock, [&] { return stopping_ || (!waiting_.empty() && !failure_); });
      if (stopping_) return;
      std::shared_ptr<Work> work = waiting_.front();
      const std::size_t index = work->started++;
      if (work->started == work->count) waiting_.pop_front();
      lock.unlock();
      std::exception_ptr thrown;
      try {
        work->job(index);
      } catch (...) {
        thrown = std::current_exception();
      }
      work.reset();  // A batch may hold megabytes, which are better freed outside the lock.
      lock.lock();
      if (!failure_) failure_ = std::move(thrown);
      if (--unfinished_ <= awaited_ || failure_) has_room_.notify_one();
    }
  }

  // Only the pool's owner touches the batch, so it needs no lock.
  std::vector<std::function<void()>> batch_;
  std::size_t batched_bytes_ = 0;

  const std::size_t most_threads_;
  std::mutex mutex_;
  std::condition_variable has_work_;
  std::condition_variable has_room_;
  std::deque<std::shared_ptr<Work>> waiting_;
  std::size_t unfinished_ = 0;  // This counts the calls that are waiting or running.
  std::size_t awaited_ = 0;     // The owner is woken when `unfinished_` has fallen to this.
  bool stopping_ = false;
  std::exception_ptr failure_;
  std::vector<std::jthread> threads_;  // These come last, so that they are joined before the rest is destroyed.
};

WorkerPool::WorkerPool(std::size_t threads) : queue_(std::make_unique<Queue>(threads)) {}

WorkerPool::~WorkerPool() = default;

void WorkerPool::add_each(std::size_t count, std::function<void(std::size_t)> job) {
  queue_->push(count, std::move(job));
}

void WorkerPool::add(std::function<void()> job, std::size_t bytes) {
  if (!queue_->collect(std::move(job), bytes)) return;
  queue_->push_batch();
  while (!queue_->await(most_unfinished_batches)) continue;
}

void WorkerPool::drain(const std::function<void()>& poll) {
  queue_->push_batch();
  while (!queue_->await(0)) {
    if (poll) poll();
  }
}

void parallel_for(std::size_t threads, std::size_t count, std::function<void(std::size_t)> job,
                  const std::function<void()>& poll) {
  WorkerPool pool(threads);
  pool.add_each(count, std::move(job));
  pool.drain(poll);
}

}  // namespace gpuenv
