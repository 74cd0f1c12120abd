#include "link.hpp"

#include <algorithm>

namespace gpuenv::fetch {
namespace {

using namespace std::chrono_literals;

// The rates are in bytes a second. A gigabit link does not count as fast.
constexpr double fast_rate = 150e6;
constexpr double slow_rate = 20e6;
/// The speed is judged after this many bytes or this much time, whichever comes first.
constexpr std::uint64_t speed_bytes = 32U << 20U;
constexpr auto speed_time = 5s;
/// After a delay on this machine, the sockets deliver what they have gathered in one burst. A link therefore counts as
/// fast only over this many measurements, which cover more bytes than the sockets hold.
constexpr std::size_t measurements_for_fast = 4;

constexpr auto sample_time = 500ms;
/// A new connection to a distant server takes a second or two to reach its rate.
constexpr auto trial_time = 3s;
constexpr std::size_t trial_factor = 4;
/// A rate must differ from another by this factor to count as different.
constexpr double clear_gain = 1.25;
constexpr auto memory_time = 60s;

}  // namespace

void Link::add_bytes(Clock::time_point now, std::size_t bytes) {
  now_ = now;
  bytes_ += bytes;
  // On a fast link, libcurl may deliver hundreds of megabytes before it returns to the loop.
  if (bytes_ - speed_marks_.back().bytes >= speed_bytes) judge_speed();
}

void Link::observe(Clock::time_point now, std::size_t connections, bool can_split) {
  now_ = now;
  if (connections == 0 || bytes_ == 0) {
    sample_mark_ = {now, bytes_};
    speed_marks_.assign(1, sample_mark_);
    return;
  }
  if (now - speed_marks_.back().time >= speed_time) judge_speed();
  if (now - sample_mark_.time < sample_time) return;
  const Sample sample{now, rate_since(sample_mark_), connections};
  sample_mark_ = {now, bytes_};
  connection_rate_ = static_cast<std::uint64_t>(sample.rate) / connections;
  judge_connections(sample, can_split);
}

bool Link::has_refused(const std::string& host) const {
  const auto found = refusals_.find(host);
  return found != refusals_.end() && now_ - found->second < memory_time;
}

double Link::rate_since(const Mark& mark) const {
  return static_cast<double>(bytes_ - mark.bytes) / std::chrono::duration<double>(now_ - mark.time + 1us).count();
}

void Link::judge_speed() {
  if (rate_since(speed_marks_.front()) >= fast_rate) {
    speed_ = Speed::fast;
  } else if (!has_paused_) {
    speed_ = rate_since(speed_marks_.back()) < slow_rate ? Speed::slow : Speed::moderate;
  }
  speed_marks_.push_back({now_, bytes_});
  if (speed_marks_.size() > measurements_for_fast) speed_marks_.pop_front();
  has_paused_ = false;
}

void Link::judge_connections(const Sample& sample, bool can_split) {
  if (before_trial_) {
    if (sample.rate > before_trial_->rate * clear_gain) {
      ceiling_.reset();
    } else if (sample.time - before_trial_->time >= trial_time) {
      ceiling_ = {sample.time, std::max(sample.rate, before_trial_->rate)};
      useful_connections_ = before_trial_->connections;
    } else {
      return;
    }
    before_trial_.reset();
  }
  const bool is_at_ceiling =
      ceiling_ && sample.rate * clear_gain > ceiling_->rate && sample.time - ceiling_->time < memory_time;
  if (!can_split || is_at_ceiling || speed_ == Speed::fast || sample.rate <= 0) return;
  if (sample.connections >= most_connections_) return;
  before_trial_ = sample;
  useful_connections_ = std::min(most_connections_, sample.connections * trial_factor);
}

}  // namespace gpuenv::fetch
