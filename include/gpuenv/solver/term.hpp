// The solver's vocabulary follows the description of PubGrub, with one change. All of a package's candidates are known
// when it is first named, so a version range is a set of positions in that list. The solver therefore never compares
// versions, and conda's builds and the irregular operators of PEP 440 need no special handling.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

namespace gpuenv::solver {

/// The provider numbers the packages consecutively from 0.
using PackageId = std::size_t;

/// A subset of one package's candidates. `universe` is the number of those candidates, and two sets can be combined or
/// compared only if it is the same for both.
class CandidateSet {
 public:
  CandidateSet() = default;
  explicit CandidateSet(std::size_t universe) : universe_(universe), words_((universe + 63) / 64) {}
  static CandidateSet only(std::size_t universe, std::size_t candidate);

  template <class Predicate>
  static CandidateSet where(std::size_t universe, Predicate holds) {
    CandidateSet set(universe);
    for (std::size_t i = 0; i < universe; ++i) {
      if (holds(i)) set.insert(i);
    }
    return set;
  }

  void insert(std::size_t candidate) { words_[candidate / 64] |= std::uint64_t{1} << (candidate % 64); }
  [[nodiscard]] bool contains(std::size_t candidate) const {
    return ((words_[candidate / 64] >> (candidate % 64)) & 1U) != 0;
  }
  [[nodiscard]] std::size_t universe() const { return universe_; }
  [[nodiscard]] std::size_t count() const;
  [[nodiscard]] bool empty() const { return count() == 0; }
  /// Lists the members in ascending order.
  [[nodiscard]] std::vector<std::size_t> members() const;
  [[nodiscard]] bool is_subset_of(const CandidateSet& other) const;
  [[nodiscard]] bool intersects(const CandidateSet& other) const;

  CandidateSet operator~() const;
  CandidateSet operator&(const CandidateSet& other) const;
  CandidateSet operator|(const CandidateSet& other) const;

 private:
  std::size_t universe_ = 0;
  std::vector<std::uint64_t> words_;
};

/// A statement about one package. It holds if the package is one of `candidates` or, with `or_absent`, is not
/// installed.
struct Term {
  PackageId package = 0;
  CandidateSet candidates;
  bool or_absent = false;

  static Term in(PackageId package, CandidateSet candidates) { return {package, std::move(candidates), false}; }
  static Term not_in(PackageId package, const CandidateSet& candidates) { return {package, ~candidates, true}; }

  [[nodiscard]] Term negated() const { return {package, ~candidates, !or_absent}; }
  [[nodiscard]] Term intersect(const Term& other) const {
    return {package, candidates & other.candidates, or_absent && other.or_absent};
  }
  [[nodiscard]] Term unite(const Term& other) const {
    return {package, candidates | other.candidates, or_absent || other.or_absent};
  }

  [[nodiscard]] bool implies(const Term& other) const {
    return (!or_absent || other.or_absent) && candidates.is_subset_of(other.candidates);
  }
  [[nodiscard]] bool contradicts(const Term& other) const {
    return !(or_absent && other.or_absent) && !candidates.intersects(other.candidates);
  }
  [[nodiscard]] bool always_holds() const { return or_absent && candidates.count() == candidates.universe(); }
  [[nodiscard]] bool never_holds() const { return !or_absent && candidates.empty(); }
};

}  // namespace gpuenv::solver
