#include "wait_notices.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "gpuenv/base/text.hpp"

namespace gpuenv::cli {
namespace {

using namespace std::chrono_literals;
using Duration = WaitNotices::Clock::duration;

constexpr Duration terminal_delay = 500ms;
constexpr Duration log_delay = 2s;
/// A series of waits ends when the command has gone this long without one.
constexpr Duration longest_pause = 1s;
constexpr Duration shortest_log_interval = 10s;
constexpr Duration longest_log_interval = 60s;
/// Up to this many lines, a log names each long wait without regard to the interval.
constexpr std::size_t prompt_lines = 5;

/// Returns the origin, as in " from pypi (example.org)".
std::string origin_of(const WaitStatus& wait) {
  return " from " + (wait.source.empty() ? wait.host : fmt::format("{} ({})", wait.source, wait.host));
}

/// Returns the figures, as in ": 12 s, 1.0 MB/4.0 MB, retry 2 after HTTP 503".
std::string figures_of(const TransferFigures& figures, Duration waited) {
  const double seconds = std::chrono::duration<double>(waited).count();
  std::string text = seconds < 1 ? fmt::format(": {:.1f} s", seconds) : fmt::format(": {} s", waited / 1s);
  if (figures.received > 0) {
    text += ", " + format_bytes(figures.received) + (figures.size > 0 ? "/" + format_bytes(figures.size) : "");
  }
  return figures.retries > 0 ? text + fmt::format(", retry {} after {}", figures.retries, figures.failure) : text;
}

}  // namespace

void WaitNotices::update(const std::optional<WaitStatus>& wait, bool is_downloading, Clock::time_point now) {
  if (wait && !wait_ && wait->since - last_waited_ > longest_pause) series_ = {};
  if (wait || wait_) {
    series_ += now - (wait_ ? now_ : wait->since);
    last_waited_ = now;
  }
  if (is_downloading) series_ = wait ? now - wait->since : Duration();
  wait_ = wait;
  is_downloading_ = is_downloading;
  now_ = now;
}

std::string WaitNotices::status_line(std::size_t width) const {
  if (!wait_ || series_ < terminal_delay * (is_downloading_ ? 2 : 1)) return "";
  constexpr std::size_t shortest_subject = 32;
  const std::size_t room = width - 1;
  std::string start = "Waiting for " + wait_->subject;
  std::string origin = origin_of(*wait_);
  const std::string figures = figures_of(wait_->figures, now_ - wait_->since);
  // A line that is too long first loses its host, and then the end of its subject.
  if (start.size() + origin.size() + figures.size() > room && !wait_->source.empty()) origin = " from " + wait_->source;
  const std::size_t kept = std::max(room - std::min(room, origin.size() + figures.size()), shortest_subject);
  if (start.size() > kept) start = start.substr(0, kept - 3) + "...";
  return (start + origin + figures).substr(0, room);
}

std::string WaitNotices::take_log_line() {
  if (!wait_ || series_ < log_delay) return "";
  const Duration waited = now_ - wait_->since;
  const bool is_repeat = wait_->since == logged_wait_;
  // The longer one wait lasts, the less often it is mentioned.
  const Duration interval = is_repeat
                                ? std::clamp(last_logged_ - logged_wait_, shortest_log_interval, longest_log_interval)
                                : shortest_log_interval;
  const bool is_prompt = logged_lines_ == 0 || (!is_repeat && waited >= log_delay && logged_lines_ < prompt_lines);
  if (!is_prompt && now_ - last_logged_ < interval) return "";
  ++logged_lines_;
  last_logged_ = now_;
  logged_wait_ = wait_->since;
  const std::string series =
      series_ - waited >= 1s ? fmt::format(" ({} s with the requests before it)", series_ / 1s) : "";
  return "Waiting for " + wait_->subject + origin_of(*wait_) + figures_of(wait_->figures, waited) + series;
}

}  // namespace gpuenv::cli
