// The solver's vocabulary follows the description of PubGrub, with one change. All of a package's candidates are known
// when it is first named, so a version range is a set of positions in that list. The solver therefore never compares
// versions, and conda's builds and the irregular operators of PEP 440 need no special handling.
#pragma once

#include <cstddef>
#include <utility>

#include "gpuenv/solver/candidate_set.hpp"

namespace gpuenv::solver {

/// The provider numbers the packages consecutively from 0.
using PackageId = std::size_t;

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
