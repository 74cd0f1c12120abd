// The clauses that unit propagation has to look at when a package's terms change.
//
// A clause with a term that can no longer hold has nothing more to say, and sleeps until the search jumps back behind
// the level at which that was seen. Each rejected release leaves a few such clauses, so without this every step would
// cost as much as all the releases before it.
//
// Other clauses wake at every jump back, only to be contradicted again by the next release that is tried. "Release 7 of
// a needs release 7 of b" stands beside the same for 8, 9 and so on, and a pass skips a whole block of them when it
// finds that a is none of those releases.
#pragma once

#include <optional>
#include <vector>

#include "clause.hpp"
#include "partial_solution.hpp"

namespace gpuenv::solver {

class Watchers {
 public:
  Watchers(const std::vector<Clause>& clauses, const PartialSolution& solution)
      : clauses_(clauses), solution_(solution) {}

  /// Makes a clause watch the packages of its terms. Clauses must be added in ascending order.
  void add(std::size_t clause);
  /// Returns false for a clause that sleeps or was never added.
  [[nodiscard]] bool is_awake(std::size_t clause) const {
    return clause < watched_.size() && watched_[clause].is_awake;
  }
  void put_to_sleep(std::size_t clause);
  /// Wakes the clauses that fell asleep above a decision level.
  void wake_above(std::size_t level);

  /// Starts a pass over the package's clauses, in place of any that is under way.
  void restart(PackageId package);
  /// Returns the next clause of that pass that may have something to say. The newest comes first.
  std::optional<std::size_t> next(PackageId package);

 private:
  /// Up to 64 clauses that follow each other in a package's list.
  struct Block {
    std::uint64_t awake = 0;
    /// For the clauses that name the same packages, this has the union of their terms for each of those packages. It is
    /// made once the block is full and has been visited often.
    std::vector<std::vector<Term>> unions;
    std::size_t visits = 0;
  };
  struct List {
    std::vector<std::size_t> clauses;
    std::vector<Block> blocks;
    std::size_t unvisited = 0;  // The pass has yet to visit this many positions from the start.
  };
  struct Slot {
    PackageId package;
    std::size_t position;
  };
  struct Watched {
    std::vector<Slot> slots;
    bool is_awake = false;
  };
  struct Sleeper {
    std::size_t clause;
    std::size_t level;
  };

  void toggle(std::size_t clause);
  bool is_contradicted(List& list, std::size_t full_block);

  const std::vector<Clause>& clauses_;
  const PartialSolution& solution_;
  std::vector<List> lists_;       // The index is the package.
  std::vector<Watched> watched_;  // The index is the clause.
  std::vector<Sleeper> sleepers_;
};

}  // namespace gpuenv::solver
