#pragma once

#include <chrono>
#include <deque>

#include "gpuenv/base/reporter.hpp"
#include "gpuenv/os/process.hpp"

namespace gpuenv::cli {

/// Turns the states of one batch of downloads into text.
class Progress {
 public:
  using Clock = std::chrono::steady_clock;

  /// Records the files' states, and returns the lines for a log that cannot show bars: the start, each finished file,
  /// and now and then the total. It must be called before any other method.
  Strings update(const std::vector<FileProgress>& files, Clock::time_point now);
  /// Returns one bar for each of the first few active files and one for the total, each narrower than `width`.
  [[nodiscard]] Strings bars(std::size_t width) const;
  /// Returns the closing line with the size and the time, or an empty string unless every file is done.
  [[nodiscard]] std::string summary() const;

 private:
  struct Sample {
    Clock::time_point time;
    std::vector<FileProgress> files;
  };

  /// Returns the bytes, the rate and the time left for one file, or without an index, for all.
  [[nodiscard]] std::string figures(std::optional<std::size_t> index) const;

  std::deque<Sample> recent_;  // These cover the last few seconds, with the newest last.
  Clock::time_point started_;
  Clock::time_point last_event_;
};

}  // namespace gpuenv::cli
