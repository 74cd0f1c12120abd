#include "../../src/fetch/link.hpp"

#include <algorithm>

#include "testing.hpp"

using namespace gpuenv;
using namespace std::chrono_literals;
using Speed = fetch::Link::Speed;

namespace {

/// A network with a clock of its own. The rates are in MB/s.
struct Network {
  double total_rate;
  double connection_rate;
  std::size_t files = 1;
  bool has_slow_reader = false;
  fetch::Link link{16};
  fetch::Clock::time_point now;

  [[nodiscard]] std::size_t connections() const { return std::max(files, link.useful_connections()); }

  void run(std::chrono::milliseconds time) {
    for (const auto end = now + time; now < end;) {
      link.observe(now, connections(), true);
      if (has_slow_reader) link.note_pause();
      const double rate = std::min(total_rate, connection_rate * static_cast<double>(connections()));
      link.add_bytes(now += 10ms, static_cast<std::size_t>(rate * 1e4));
    }
  }
};

}  // namespace

TEST_CASE("connections are added up to the limit where each is throttled", "[fetch]") {
  Network network{.total_rate = 100, .connection_rate = 2};
  network.run(10s);
  CHECK(network.connections() == 16);
}

TEST_CASE("connections that do not help are given up", "[fetch]") {
  Network network{.total_rate = 8, .connection_rate = 2};
  network.run(10s);
  CHECK(network.connections() == 4);
  for (int second = 0; second < 30; ++second) {
    network.run(1s);
    REQUIRE(network.connections() == 4);
  }

  network.connection_rate = 0.5;
  network.run(10s);
  CHECK(network.connections() == 16);
}

TEST_CASE("a fast link gets no further connections", "[fetch]") {
  Network network{.total_rate = 1000, .connection_rate = 300};
  network.run(2s);
  CHECK(network.link.speed() == Speed::fast);
  CHECK(network.connections() == 1);
}

TEST_CASE("a slow reader does not make the link slow", "[fetch]") {
  Network network{.total_rate = 1000, .connection_rate = 300};
  network.run(1s);
  network.total_rate = 5;
  network.has_slow_reader = true;
  network.run(20s);
  CHECK(network.link.speed() == Speed::fast);

  network.has_slow_reader = false;
  network.run(20s);
  CHECK(network.link.speed() == Speed::slow);
  network.total_rate = 115;
  network.run(10s);
  CHECK(network.link.speed() == Speed::moderate);
}

TEST_CASE("the burst after a delay does not make the link fast", "[fetch]") {
  Network network{.total_rate = 50, .connection_rate = 50};
  network.run(5s);
  network.now += 2s;
  for (int megabyte = 0; megabyte < 96; ++megabyte) {
    network.link.add_bytes(network.now += 1ms, 1'000'000);
    REQUIRE(network.link.speed() != Speed::fast);
  }
}

TEST_CASE("a refusal holds for its host, and for a while", "[fetch]") {
  Network network{.total_rate = 1, .connection_rate = 1};
  network.link.note_refusal("a");
  network.run(10s);
  CHECK(network.link.has_refused("a"));
  CHECK_FALSE(network.link.has_refused("b"));
  network.run(60s);
  CHECK_FALSE(network.link.has_refused("a"));
}
