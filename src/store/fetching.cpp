#include "fetching.hpp"

#include <algorithm>
#include <thread>
#include <utility>

#include "gpuenv/os/disk.hpp"
#include "gpuenv/os/interrupts.hpp"
#include "pipeline.hpp"
#include "staging.hpp"

namespace gpuenv::store {
namespace {

using Clock = std::chrono::steady_clock;

/// After this long without progress the locks are ignored, since their holder may have been suspended.
constexpr std::chrono::minutes patience{10};

/// Removes from `waiting` the artifacts that have arrived and those that this process is to fetch, and returns the
/// latter.
std::vector<const Artifact*> take_turn(const fs::path& home, Claims& claims, const os::AdvisoryLocks& locks,
                                       bool is_impatient, std::vector<const Artifact*>& waiting) {
  std::vector<const Artifact*> mine;
  std::erase_if(waiting, [&](const Artifact* artifact) {
    const bool granted =
        !artifact->sha256 || locks.try_take(os::AdvisoryLocks::number_for(*artifact->sha256)) || is_impatient;
    if (artifact->sha256) {
      claims.add(*artifact->sha256);
      if (fs::exists(entry_directory(home, *artifact->sha256))) return true;
    }
    if (granted) mine.push_back(artifact);
    return granted;
  });
  return mine;
}

}  // namespace

std::vector<Sha256> fetch_artifacts(const std::vector<Artifact>& artifacts, const fs::path& home, Claims& claims,
                                    fetch::Fetcher& fetcher, Reporter& reporter) {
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
    fs::create_directories(home);
    const std::size_t before = waiting.size();
    {
      const os::AdvisoryLocks locks(home / "downloads.lock");
      const auto mine = take_turn(home, claims, locks, Clock::now() - last_news > patience, waiting);
      const std::vector<Sha256> found = run_pipeline(mine, home, claims, fetcher, reporter);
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
