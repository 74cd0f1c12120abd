#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vector>

namespace gpuenv::solver {

/// A subset of one package's candidates. `universe` is the number of those candidates, and two sets can be combined or
/// compared only if it is the same for both.
///
/// It is a bitset in which equal words that follow each other are stored once. A range of versions therefore takes the
/// same time and space however many candidates there are, and a scattered set is still handled 64 at a time.
class CandidateSet {
 public:
  CandidateSet() = default;
  explicit CandidateSet(std::size_t universe);
  static CandidateSet only(std::size_t universe, std::size_t candidate);

  template <class Predicate>
  static CandidateSet where(std::size_t universe, Predicate holds) {
    CandidateSet set;
    set.universe_ = universe;
    for (std::size_t first = 0; first < universe; first += word_bits) {
      std::uint64_t word = 0;
      for (std::size_t i = first; i < std::min(first + word_bits, universe); ++i) {
        if (holds(i)) word |= std::uint64_t{1} << (i - first);
      }
      set.append(first / word_bits + 1, word);
    }
    return set;
  }

  /// Gives the same result by bisection. If `is_uniform(first, last)` is true, `holds` must have one answer for those
  /// two candidates and all between them, and is asked only once.
  template <class Predicate, class Uniformity>
  static CandidateSet where(std::size_t universe, Predicate holds, Uniformity is_uniform) {
    CandidateSet set(universe);
    const auto bisect = [&](const auto& self, std::size_t first, std::size_t last) -> void {
      if (first == last || is_uniform(first, last)) {
        if (holds(first)) set.insert(first, last);
        return;
      }
      const std::size_t middle = first + (last - first) / 2;
      self(self, first, middle);
      self(self, middle + 1, last);
    };
    if (universe > 0) bisect(bisect, 0, universe - 1);
    return set;
  }

  void insert(std::size_t candidate) { insert(candidate, candidate); }
  /// Adds `first`, `last` and all candidates between them.
  void insert(std::size_t first, std::size_t last);

  [[nodiscard]] bool contains(std::size_t candidate) const;
  [[nodiscard]] std::size_t universe() const { return universe_; }
  [[nodiscard]] std::size_t count() const;
  [[nodiscard]] bool empty() const;
  /// Returns the lowest member that is at least `from`, or `universe()` if there is none.
  [[nodiscard]] std::size_t next(std::size_t from) const;
  [[nodiscard]] std::size_t front() const { return next(0); }
  /// Returns the highest member, or `universe()` if there is none.
  [[nodiscard]] std::size_t back() const;
  /// Lists the members in ascending order.
  [[nodiscard]] std::vector<std::size_t> members() const;
  [[nodiscard]] bool is_subset_of(const CandidateSet& other) const;
  [[nodiscard]] bool intersects(const CandidateSet& other) const;

  CandidateSet operator~() const;
  CandidateSet operator&(const CandidateSet& other) const;
  CandidateSet operator|(const CandidateSet& other) const;

 private:
  static constexpr std::size_t word_bits = 64;

  /// Each word from the end of the previous run up to `end` has the value `word`. No bit beyond the universe is set.
  struct Run {
    std::size_t end;
    std::uint64_t word;
  };

  void append(std::size_t end, std::uint64_t word);
  [[nodiscard]] std::size_t run_with(std::size_t word) const;
  void set_bits(std::size_t begin, std::size_t end, std::uint64_t bits);
  template <class Visit>
  bool all_pairs(const CandidateSet& other, Visit visit) const;
  template <class Operation>
  [[nodiscard]] CandidateSet combined(const CandidateSet& other, Operation operation) const;

  std::size_t universe_ = 0;
  std::vector<Run> runs_;
};

}  // namespace gpuenv::solver
