#include "gpuenv/base/worker_pool.hpp"

#include <algorithm>
#include <condition_variable>
#include <mutex>
#include <thread>
#include <vector>

namespace gpuenv {

struct WorkerPool::State {
  std::function<void(std::size_t)> job;
  std::size_t count = 0;
  std::mutex mutex;
  std::condition_variable changed;
  std::size_t next = 0;
  std::size_t finished = 0;
  std::exception_ptr failure;
  std::vector<std::jthread> threads;  // last, so that they are joined before the rest goes

  void work() {
    std::unique_lock lock(mutex);
    while (next < count && !failure) {
      const std::size_t index = next++;
      lock.unlock();
      std::exception_ptr thrown;
      try {
        job(index);
      } catch (...) {
        thrown = std::current_exception();
      }
      lock.lock();
      if (!failure) failure = thrown;
      ++finished;
      if (finished == count || failure) changed.notify_all();
    }
  }
};

WorkerPool::WorkerPool(std::size_t threads, std::size_t count, std::function<void(std::size_t)> job)
    : state_(std::make_unique<State>()) {
  state_->job = std::move(job);
  state_->count = count;
  for (std::size_t i = 0; i < std::min(threads, count); ++i) {
    state_->threads.emplace_back([state = state_.get()] { state->work(); });
  }
}

WorkerPool::~WorkerPool() {
  const std::lock_guard lock(state_->mutex);
  state_->next = state_->count;
}

bool WorkerPool::wait_for(std::chrono::milliseconds patience) {
  std::unique_lock lock(state_->mutex);
  const bool done =
      state_->changed.wait_for(lock, patience, [&] { return state_->finished == state_->count || state_->failure; });
  if (state_->failure) std::rethrow_exception(state_->failure);
  return done;
}

}  // namespace gpuenv
