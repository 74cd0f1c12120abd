// Learns from the running downloads how fast the network is, and whether more connections would make it faster.
#pragma once

#include <chrono>
#include <cstdint>
#include <deque>
#include <map>
#include <optional>
#include <string>

namespace gpuenv::fetch {

using Clock = std::chrono::steady_clock;

/// Only the event loop's thread uses this class.
///
/// Many mirrors limit the rate of each connection, and nothing in a response says so. The link therefore tries more
/// connections for a few seconds, and keeps them only if all downloads together have become faster.
class Link {
 public:
  explicit Link(std::size_t most_connections) : most_connections_(most_connections) {}

  void add_bytes(Clock::time_point now, std::size_t bytes);
  /// Notes that a download is waiting for its reader, so that a low rate is not blamed on the network.
  void note_pause() { has_paused_ = true; }
  /// Takes a measurement if one is due. `can_split` tells whether some download has use for another connection.
  void observe(Clock::time_point now, std::size_t connections, bool can_split);

  enum class Speed {
    slow,      // Fetching a large file again would take minutes.
    moderate,  // This is also the speed of a link that has not been measured.
    fast,      // Fetching a file again takes about as long as unpacking it again, which a later run must do anyway.
  };
  [[nodiscard]] Speed speed() const { return speed_; }

  [[nodiscard]] std::size_t most_connections() const { return most_connections_; }
  /// Returns the number of connections up to which downloads should be split into ranges.
  [[nodiscard]] std::size_t useful_connections() const { return useful_connections_; }
  /// Returns the bytes that one connection has lately delivered in a second.
  [[nodiscard]] std::uint64_t connection_rate() const { return connection_rate_; }

  /// Notes that a host has turned a request down, perhaps for its range or for the number of connections. It gets no
  /// further connections for a while.
  void note_refusal(const std::string& host) { refusals_[host] = now_; }
  [[nodiscard]] bool has_refused(const std::string& host) const;

 private:
  /// The beginning of a measurement.
  struct Mark {
    Clock::time_point time;
    std::uint64_t bytes = 0;
  };
  /// What the downloads achieved at some time.
  struct Sample {
    Clock::time_point time;
    double rate = 0;
    std::size_t connections = 0;
  };

  [[nodiscard]] double rate_since(const Mark& mark) const;
  void judge_speed();
  void judge_connections(const Sample& sample, bool can_split);

  const std::size_t most_connections_;
  Clock::time_point now_;
  std::uint64_t bytes_ = 0;

  std::deque<Mark> speed_marks_{Mark{}};  // These begin the latest measurements of the speed, and the newest is last.
  bool has_paused_ = false;
  Speed speed_ = Speed::moderate;

  Mark sample_mark_;
  std::optional<Sample> before_trial_;  // This is set while more connections are being tried.
  std::optional<Sample> ceiling_;       // More connections did not raise this rate.
  std::size_t useful_connections_ = 0;
  std::uint64_t connection_rate_ = 0;
  std::map<std::string, Clock::time_point> refusals_;
};

}  // namespace gpuenv::fetch
