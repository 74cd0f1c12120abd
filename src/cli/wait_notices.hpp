#pragma once

#include <chrono>
#include <optional>
#include <string>

#include "gpuenv/base/waits.hpp"

namespace gpuenv::cli {

/// Decides when a wait for the network is worth a word, and puts it into words.
///
/// A hundred short waits in a row keep the user waiting as much as one long one. So waits that follow each other
/// closely form a series, and it is the time spent in the series that counts.
class WaitNotices {
 public:
  using Clock = std::chrono::steady_clock;

  /// Records the oldest wait, or that there is none. While downloads are shown, a wait counts only by itself.
  void update(const std::optional<WaitStatus>& wait, bool is_downloading, Clock::time_point now);
  /// Returns the status line for a terminal, which is narrower than `width`, or an empty string if none is due.
  [[nodiscard]] std::string status_line(std::size_t width) const;
  /// Returns the next line for a log, or an empty string if none is due.
  std::string take_log_line();

 private:
  std::optional<WaitStatus> wait_;
  bool is_downloading_ = false;
  Clock::time_point now_;
  Clock::time_point last_waited_;
  Clock::duration series_{};

  std::size_t logged_lines_ = 0;
  Clock::time_point last_logged_;
  Clock::time_point logged_wait_;  // This is when the wait of the last line began.
};

}  // namespace gpuenv::cli
