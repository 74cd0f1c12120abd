#include "publisher.hpp"

#include <utility>

namespace gpuenv::store {
namespace {

constexpr std::chrono::seconds batch_interval{1};

}  // namespace

void Publisher::add(Staged entry) {
  const std::lock_guard lock(mutex_);
  waiting_.push_back(std::move(entry));
}

std::vector<Staged> Publisher::take_waiting() {
  const std::lock_guard lock(mutex_);
  return std::exchange(waiting_, {});
}

void Publisher::poll() {
  if (batch_.valid()) {
    if (batch_.wait_for(std::chrono::seconds(0)) != std::future_status::ready) return;
    batch_.get();
  }
  const auto now = std::chrono::steady_clock::now();
  if (now - started_ < batch_interval) return;
  std::vector<Staged> entries = take_waiting();
  if (entries.empty()) return;
  started_ = now;
  batch_ = thread_.submit([this, entries = std::move(entries)] { publish(home_, entries); });
}

void Publisher::finish() {
  publish(home_, take_waiting());
  if (batch_.valid()) batch_.get();
}

}  // namespace gpuenv::store
