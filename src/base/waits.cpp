#include "gpuenv/base/waits.hpp"

#include <utility>
#include <vector>

namespace gpuenv {
namespace {

std::mutex waits_mutex;
std::vector<const Wait*> waits;  // The oldest comes first.

thread_local std::string awaited_source;
thread_local const WaitWatcher::Show* watcher = nullptr;

std::optional<WaitStatus> oldest_wait() {
  const std::lock_guard lock(waits_mutex);
  return waits.empty() ? std::nullopt : std::optional(waits.front()->status());
}

}  // namespace

void TransferMeter::set_bytes(std::uint64_t received, std::uint64_t size) {
  const std::lock_guard lock(mutex_);
  figures_.received = received;
  figures_.size = size;
}

void TransferMeter::add_retry(std::string failure) {
  const std::lock_guard lock(mutex_);
  ++figures_.retries;
  figures_.failure = std::move(failure);
}

TransferFigures TransferMeter::figures() const {
  const std::lock_guard lock(mutex_);
  return figures_;
}

Wait::Wait(std::string subject, std::string host, const TransferMeter& meter)
    : status_{std::move(subject), std::move(host), awaited_source, std::chrono::steady_clock::now()}, meter_(meter) {
  const std::lock_guard lock(waits_mutex);
  waits.push_back(this);
}

Wait::~Wait() {
  {
    const std::lock_guard lock(waits_mutex);
    std::erase(waits, this);
  }
  show_waits();
}

WaitStatus Wait::status() const {
  WaitStatus status = status_;
  status.figures = meter_.figures();
  return status;
}

AwaitedSource::AwaitedSource(std::string name) : previous_(std::exchange(awaited_source, std::move(name))) {}

AwaitedSource::~AwaitedSource() {
  awaited_source = std::move(previous_);
}

std::string AwaitedSource::current() {
  return awaited_source;
}

WaitWatcher::WaitWatcher(Show show) : show_(std::move(show)) {
  watcher = &show_;
}

WaitWatcher::~WaitWatcher() {
  watcher = nullptr;
}

void show_waits() {
  if (watcher != nullptr) (*watcher)(oldest_wait());
}

}  // namespace gpuenv
