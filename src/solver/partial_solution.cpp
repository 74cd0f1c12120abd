#include "partial_solution.hpp"

#include <algorithm>
#include <stdexcept>

namespace gpuenv::solver {

void PartialSolution::decide(Term term) {
  ++level_;
  if (!term.or_absent) choices_.set(term.package, term.candidates.front());
  append(std::move(term), std::nullopt);
}

void PartialSolution::derive(Term term, std::size_t cause) {
  append(std::move(term), cause);
}

void PartialSolution::append(Term term, std::optional<std::size_t> cause) {
  const Term* earlier = belief(term.package);
  Term accumulated = earlier != nullptr ? earlier->intersect(term) : term;
  if (term.package >= positions_.size()) positions_.resize(term.package + 1);
  positions_[term.package].push_back(trail_.size());
  trail_.push_back({std::move(term), std::move(accumulated), level_, cause});
}

void PartialSolution::backtrack(std::size_t level) {
  while (!trail_.empty() && trail_.back().level > level) {
    const Assignment& last = trail_.back();
    positions_[last.term.package].pop_back();
    if (!last.cause) choices_.set(last.term.package, std::nullopt);
    trail_.pop_back();
  }
  level_ = level;
}

const Term* PartialSolution::belief(PackageId package) const {
  if (package >= positions_.size() || positions_[package].empty()) return nullptr;
  return &trail_[positions_[package].back()].accumulated;
}

bool PartialSolution::satisfies(const Term& term) const {
  const Term* known = belief(term.package);
  return known != nullptr && known->implies(term);
}

bool PartialSolution::contradicts_any(const std::vector<Term>& terms) const {
  return std::ranges::any_of(terms, [&](const Term& term) {
    const Term* known = belief(term.package);
    return known != nullptr && known->contradicts(term);
  });
}

std::vector<PackageId> PartialSolution::undecided() const {
  std::vector<PackageId> packages;
  for (PackageId package = 0; package < positions_.size(); ++package) {
    const Term* known = belief(package);
    if (known != nullptr && !known->or_absent && !choices_.of(package)) packages.push_back(package);
  }
  return packages;
}

std::size_t PartialSolution::satisfier(const Term& term, const Term* assumed) const {
  // Each assignment narrows the package further, so a term that holds after one holds after all later ones.
  const std::vector<std::size_t>& positions = positions_.at(term.package);
  const auto found = std::ranges::partition_point(positions, [&](std::size_t position) {
    const Term& known = trail_[position].accumulated;
    return !(assumed != nullptr ? known.intersect(*assumed).implies(term) : known.implies(term));
  });
  if (found == positions.end()) {
    throw std::logic_error("the solver looked for the satisfier of a term that does not hold");
  }
  return *found;
}

}  // namespace gpuenv::solver
