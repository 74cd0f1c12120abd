// PubGrub's partial solution is the list of what the search has decided and derived so far, in that order.
#pragma once

#include <optional>
#include <vector>

#include "gpuenv/solver/choices.hpp"

namespace gpuenv::solver {

struct Assignment {
  Term term;
  Term accumulated;                  // This is the intersection of `term` with all earlier terms of the package.
  std::size_t level = 0;             // This counts the decisions up to and including this assignment.
  std::optional<std::size_t> cause;  // This is the incompatibility that forced it. A decision has none.
};

class PartialSolution {
 public:
  void decide(Term term);
  void derive(Term term, std::size_t cause);
  /// Undoes all assignments above a decision level.
  void backtrack(std::size_t level);

  /// Returns the intersection of a package's terms, or null when it has none yet.
  [[nodiscard]] const Term* belief(PackageId package) const;
  [[nodiscard]] bool satisfies(const Term& term) const;
  [[nodiscard]] bool contradicts_any(const std::vector<Term>& terms) const;
  /// Lists the packages that must be installed and for which no candidate has been chosen.
  [[nodiscard]] std::vector<PackageId> undecided() const;

  /// Returns the position of the earliest assignment after which `term` holds. `assumed`, if given, is taken to hold.
  [[nodiscard]] std::size_t satisfier(const Term& term, const Term* assumed = nullptr) const;
  [[nodiscard]] const Assignment& at(std::size_t position) const { return trail_[position]; }
  [[nodiscard]] std::size_t level() const { return level_; }
  [[nodiscard]] const Choices& choices() const { return choices_; }

 private:
  void append(Term term, std::optional<std::size_t> cause);

  std::vector<Assignment> trail_;
  std::vector<std::vector<std::size_t>> positions_;  // These are each package's positions in `trail_`.
  Choices choices_;
  std::size_t level_ = 0;
};

}  // namespace gpuenv::solver
