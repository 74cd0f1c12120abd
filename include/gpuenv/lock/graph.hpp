// Which of a target's packages needs which, and how two targets differ.
#pragma once

#include "gpuenv/lock/lockfile.hpp"

namespace gpuenv::lock {

struct Edge {
  std::size_t other = 0;  // among the target's packages
  std::string requirement;
};

/// Both have an entry for each package. A framework also needs the components that it loads.
struct Graph {
  std::vector<std::vector<Edge>> needs;
  std::vector<std::vector<Edge>> needed_by;
};
Graph graph_of(const Target& target);

struct Change {
  const Package* before = nullptr;  // null for one that is new
  const Package* after = nullptr;   // null for one that is gone

  [[nodiscard]] const Package& either() const { return after != nullptr ? *after : *before; }
};
/// What is new or has other bytes, and then what is gone.
std::vector<Change> changes_between(const std::vector<Package>& before, const std::vector<Package>& after);

}  // namespace gpuenv::lock
