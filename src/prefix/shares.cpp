#include "shares.hpp"

#include <atomic>

#include "gpuenv/base/worker_pool.hpp"
#include "gpuenv/os/interrupts.hpp"
#include "gpuenv/os/limits.hpp"

namespace gpuenv::prefix {

std::size_t filesystem_threads() {
  return std::min<std::size_t>(os::core_count(), 8);
}

// The caller works too. A thread that is started while it still runs may be queued behind another on the same core, and
// the whole job takes less time than the scheduler does to move it.
void for_each_job(std::size_t count, const std::function<void(std::size_t)>& job) {
  std::atomic<std::size_t> next = 0;
  const auto work = [&](std::size_t /*thread*/) {
    for (std::size_t index = next++; index < count; index = next++) {
      os::check_interrupt();
      job(index);
    }
  };
  const std::size_t helpers = std::min(filesystem_threads(), std::max<std::size_t>(count, 1)) - 1;
  WorkerPool pool(helpers);
  pool.add_each(helpers, work);
  work(helpers);
  pool.drain(os::check_interrupt);
}

}  // namespace gpuenv::prefix
