// The dependency graph of a locked target, and the differences between two lists of packages.
#pragma once

#include "gpuenv/lock/lockfile.hpp"

namespace gpuenv::lock {

struct Edge {
  std::size_t other = 0;  // This is an index into the target's packages.
  std::string requirement;
};

/// Both lists have an entry for each of the target's packages. Beside the declared dependencies, a framework has an
/// edge to the packages of each component.
struct Graph {
  std::vector<std::vector<Edge>> needs;
  std::vector<std::vector<Edge>> needed_by;
};
Graph graph_of(const Target& target);

struct Change {
  const Package* before = nullptr;  // This is null for a package that was added.
  const Package* after = nullptr;   // This is null for a package that was removed.

  [[nodiscard]] const Package& either() const { return after != nullptr ? *after : *before; }
};
/// Lists the packages that were added or whose file changed, and then those that were removed.
std::vector<Change> changes_between(const std::vector<Package>& before, const std::vector<Package>& after);

}  // namespace gpuenv::lock
