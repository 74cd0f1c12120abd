// Who downloads what, when several processes need the same files. Each takes the locks that are free, fetches
// those files, and gives all its locks up before it waits for the others', so nobody waits in a circle.
#include <algorithm>
#include <thread>
#include <utility>

#include "gpuenv/os/disk.hpp"
#include "gpuenv/os/process.hpp"
#include "pipeline.hpp"

namespace gpuenv::store {
namespace {

using Clock = std::chrono::steady_clock;

/// The holder of a lock may have been suspended.
constexpr std::chrono::minutes patience{10};

/// Moves those that this process is to fetch out of `waiting`, and forgets those that have arrived.
std::vector<const Artifact*> take_turn(const Store& store, const os::AdvisoryLocks& locks, bool is_impatient,
                                       std::vector<const Artifact*>& waiting) {
  std::vector<const Artifact*> mine;
  std::erase_if(waiting, [&](const Artifact* artifact) {
    const bool granted =
        !artifact->sha256 || locks.try_take(os::AdvisoryLocks::number_for(*artifact->sha256)) || is_impatient;
    if (artifact->sha256 && store.contains(*artifact->sha256)) return true;
    if (granted) mine.push_back(artifact);
    return granted;
  });
  return mine;
}

}  // namespace

std::vector<Sha256> Store::fetch(const std::vector<Artifact>& artifacts, fetch::Fetcher& fetcher,
                                 Reporter& reporter) const {
  std::vector<const Artifact*> waiting;
  std::vector<Sha256> digests;
  for (const Artifact& artifact : artifacts) {
    waiting.push_back(&artifact);
    digests.push_back(artifact.sha256.value_or(Sha256()));
  }
  std::stable_sort(waiting.begin(), waiting.end(),
                   [](const Artifact* a, const Artifact* b) { return a->size > b->size; });

  auto last_news = Clock::now();
  for (bool announced = false; !waiting.empty();) {
    os::check_interrupt();
    fs::create_directories(home_);
    const std::size_t before = waiting.size();
    {
      const os::AdvisoryLocks locks(home_ / "downloads.lock");
      const auto mine = take_turn(*this, locks, Clock::now() - last_news > patience, waiting);
      const std::vector<Sha256> found = run_pipeline(mine, *this, home_, fetcher, reporter);
      for (std::size_t i = 0; i < mine.size(); ++i) {
        digests[static_cast<std::size_t>(mine[i] - artifacts.data())] = found[i];
      }
    }
    if (waiting.size() < before) {
      last_news = Clock::now();
      continue;
    }
    if (!std::exchange(announced, true)) {
      reporter.note("Waiting for another gpuenv, which is fetching " + waiting.front()->file);
    }
    std::this_thread::sleep_for(std::chrono::milliseconds(50));
  }
  return digests;
}

}  // namespace gpuenv::store
