#include "gpuenv/base/job_queue.hpp"

#include <condition_variable>
#include <deque>
#include <mutex>
#include <thread>
#include <utility>
#include <vector>

namespace gpuenv {
namespace {

constexpr std::size_t batch_jobs = 128;
constexpr std::size_t batch_bytes = 1U << 20U;
constexpr std::size_t most_batches = 48;

using Batch = std::vector<std::function<void()>>;

}  // namespace

struct JobQueue::State {
  Batch filling;  // the owner's own, as is the next
  std::size_t filled_bytes = 0;
  std::mutex mutex;
  std::condition_variable has_work;
  std::condition_variable has_room;
  std::deque<Batch> waiting;
  std::size_t running = 0;
  bool stopping = false;
  std::exception_ptr failure;
  std::vector<std::jthread> threads;  // last, so that they are joined before the rest goes

  void work() {
    std::unique_lock lock(mutex);
    while (true) {
      has_work.wait(lock, [&] { return stopping || (!waiting.empty() && !failure); });
      if (stopping) return;
      Batch batch = std::move(waiting.front());
      waiting.pop_front();
      ++running;
      lock.unlock();
      std::exception_ptr thrown;
      try {
        for (const auto& job : batch) job();
      } catch (...) {
        thrown = std::current_exception();
      }
      batch.clear();
      lock.lock();
      if (!failure) failure = std::move(thrown);
      --running;
      has_room.notify_one();
    }
  }

  void hand_over(std::size_t most_unfinished) {
    filled_bytes = 0;
    std::unique_lock lock(mutex);
    if (!filling.empty()) waiting.push_back(std::exchange(filling, {}));
    has_work.notify_one();
    has_room.wait(lock, [&] { return failure || waiting.size() + running <= most_unfinished; });
    if (failure) std::rethrow_exception(failure);
  }
};

JobQueue::JobQueue(std::size_t threads) : state_(std::make_unique<State>()) {
  for (std::size_t i = 0; i < threads; ++i) state_->threads.emplace_back([state = state_.get()] { state->work(); });
}

JobQueue::~JobQueue() {
  const std::lock_guard lock(state_->mutex);
  state_->stopping = true;
  state_->has_work.notify_all();
}

void JobQueue::add(std::function<void()> job, std::size_t bytes) {
  state_->filling.push_back(std::move(job));
  state_->filled_bytes += bytes;
  if (state_->filling.size() >= batch_jobs || state_->filled_bytes >= batch_bytes) state_->hand_over(most_batches);
}

void JobQueue::drain() {
  state_->hand_over(0);
}

}  // namespace gpuenv
