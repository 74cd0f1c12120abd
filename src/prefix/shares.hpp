// Spreads a system call for each file of a prefix over the cores.
#pragma once

#include <algorithm>
#include <functional>

namespace gpuenv::prefix {

inline constexpr std::size_t files_in_a_share = 256;

/// More threads than this would only wait for the filesystem's locks.
std::size_t filesystem_threads();

inline std::size_t count_shares(std::size_t files) {
  return (files + files_in_a_share - 1) / files_in_a_share;
}

void for_each_job(std::size_t count, const std::function<void(std::size_t)>& job);

/// Calls `job` with the number of each share, the position of its first file, and how many it has.
template <class Job>
void for_each_share(std::size_t files, Job job) {
  for_each_job(count_shares(files), [&](std::size_t share) {
    const std::size_t first = share * files_in_a_share;
    job(share, first, std::min(files_in_a_share, files - first));
  });
}

}  // namespace gpuenv::prefix
