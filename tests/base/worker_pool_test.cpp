#include "gpuenv/base/worker_pool.hpp"

#include <atomic>
#include <numeric>
#include <thread>
#include <vector>

#include "testing.hpp"

using namespace gpuenv;
using namespace gpuenv::testing;
using namespace std::chrono_literals;

TEST_CASE("a loop runs every job, or stops at a failure and reports it", "[base]") {
  std::atomic<std::size_t> sum{0};
  parallel_for(3, 100, [&](std::size_t i) { sum += i; }, {});
  CHECK(sum == 4950);

  std::size_t started = 0;
  const auto fail_third = [&](std::size_t) {
    if (++started == 3) throw Error(Failure::other, "third");
  };
  CHECK(message_of([&] { parallel_for(1, 100, fail_third, {}); }) == "third");
  CHECK(started == 3);
}

TEST_CASE("a poll that throws ends a loop early", "[base]") {
  std::atomic<std::size_t> started{0};
  const auto slow = [&](std::size_t) {
    ++started;
    std::this_thread::sleep_for(10ms);
  };
  CHECK(message_of([&] { parallel_for(2, 2000, slow, [] { throw Error(Failure::other, "stop"); }); }) == "stop");
  CHECK(started < 2000);
}

TEST_CASE("small jobs keep their order, and the pool serves again after a drain", "[base]") {
  std::vector<int> seen;
  WorkerPool pool(1);
  for (int i = 0; i < 1000; ++i) {
    pool.add([&seen, i] { seen.push_back(i); });
    if (i == 300) pool.drain();
  }
  pool.drain();
  std::vector<int> expected(1000);
  std::iota(expected.begin(), expected.end(), 0);
  CHECK(seen == expected);
}

TEST_CASE("adding waits while too much is queued", "[base]") {
  std::atomic<int> done{0};
  WorkerPool pool(1);
  const auto slow = [&] {
    std::this_thread::sleep_for(1ms);
    ++done;
  };
  for (int i = 0; i < 100; ++i) pool.add(slow, 1U << 20U);
  CHECK(done >= 50);
}

TEST_CASE("submitted jobs run side by side, and each keeps its own exception", "[base]") {
  std::promise<int> promise;
  std::future<int> handed_over = promise.get_future();
  WorkerPool pool(2);
  auto failing = pool.submit([] { throw Error(Failure::other, "its own"); });
  auto first = pool.submit([&] { return handed_over.wait_for(30s) == std::future_status::ready; });
  auto second = pool.submit([&] { promise.set_value(1); });
  CHECK(first.get());
  second.get();
  CHECK(message_of([&] { failing.get(); }) == "its own");
}
