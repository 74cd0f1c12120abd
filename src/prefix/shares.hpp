// Spreads a system call for each file of a prefix over the cores.
#pragma once

#include <algorithm>
#include <functional>
#include <span>

namespace gpuenv::prefix {

inline constexpr std::size_t files_in_a_share = 256;

/// More threads than this would only wait for the filesystem's locks.
std::size_t filesystem_threads();

inline std::size_t count_shares(std::size_t files) {
  return (files + files_in_a_share - 1) / files_in_a_share;
}

template <class File>
std::span<File> share_of(std::span<File> files, std::size_t share) {
  const std::span rest = files.subspan(share * files_in_a_share);
  return rest.first(std::min(rest.size(), files_in_a_share));
}

void for_each_job(std::size_t count, const std::function<void(std::size_t)>& job);

}  // namespace gpuenv::prefix
