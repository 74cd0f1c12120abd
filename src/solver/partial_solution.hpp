// What the search currently believes, in the order in which it came to believe it.
#pragma once

#include <optional>
#include <vector>

#include "gpuenv/solver/solver.hpp"

namespace gpuenv::solver {

struct Assignment {
  Term term;
  Term accumulated;                  // this and all earlier terms of the package together
  std::size_t level = 0;             // how many decisions stand up to here
  std::optional<std::size_t> cause;  // the incompatibility that forced it; none for a decision
};

class PartialSolution {
 public:
  void decide(Term term);
  void derive(Term term, std::size_t cause);
  void backtrack(std::size_t level);

  /// All that is believed of a package; null when nothing is.
  [[nodiscard]] const Term* belief(PackageId package) const;
  [[nodiscard]] bool satisfies(const Term& term) const;
  [[nodiscard]] bool contradicts(const Term& term) const;
  /// Packages that must be installed and have no candidate yet.
  [[nodiscard]] std::vector<PackageId> undecided() const;

  /// The position of the earliest assignment by which `term` holds, granted `assumed` too if given.
  [[nodiscard]] std::size_t satisfier(const Term& term, const Term* assumed = nullptr) const;
  [[nodiscard]] const Assignment& at(std::size_t position) const { return trail_[position]; }
  [[nodiscard]] const Choices& choices() const { return choices_; }

 private:
  void append(Term term, std::optional<std::size_t> cause);

  std::vector<Assignment> trail_;
  std::vector<std::vector<std::size_t>> positions_;  // per package, into `trail_`
  Choices choices_;
  std::size_t level_ = 0;
};

}  // namespace gpuenv::solver
