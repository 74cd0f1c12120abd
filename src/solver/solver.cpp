#include "gpuenv/solver/solver.hpp"

#include <algorithm>
#include <memory>
#include <set>

#include "partial_solution.hpp"

namespace gpuenv::solver {
namespace {

/// An incompatibility that has at most one term for each package. It was either given by the provider, and then has a
/// `reason`, or derived during a conflict, and then has two `parents`.
struct Clause {
  std::vector<Term> terms;
  std::optional<std::size_t> reason;
  std::vector<std::size_t> parents;
};

/// Merges the terms of each package, and drops those that always hold.
std::vector<Term> normalized(std::vector<Term> terms) {
  std::vector<Term> merged;
  for (Term& term : terms) {
    const auto same =
        std::find_if(merged.begin(), merged.end(), [&](const Term& other) { return other.package == term.package; });
    if (same == merged.end()) {
      merged.push_back(std::move(term));
    } else {
      *same = same->intersect(term);
    }
  }
  std::erase_if(merged, [](const Term& term) { return term.always_holds(); });
  return merged;
}

class Search {
 public:
  explicit Search(Provider& provider) : provider_(provider) {}

  Result run(std::vector<Incompatibility> requirements) {
    learn(std::move(requirements));
    while (propagate()) {
      if (!decide_next() && !rule_out_one()) return {solution_.choices(), {}};
    }
    return {std::nullopt, reasons_behind({*refutation_})};
  }

  /// Collects the reasons of the assignment that ruled out a candidate, and of those that it was derived from.
  [[nodiscard]] std::vector<std::size_t> reasons_against(PackageId package, std::size_t candidate) const {
    const std::size_t size = solution_.belief(package)->candidates.universe();
    std::vector<std::size_t> open{solution_.satisfier(Term::not_in(package, CandidateSet::only(size, candidate)))};
    std::set<std::size_t> causes;
    while (!open.empty()) {
      const Assignment& assignment = solution_.at(open.back());
      open.pop_back();
      if (!assignment.cause || !causes.insert(*assignment.cause).second) continue;
      for (const Term& term : clauses_[*assignment.cause].terms) {
        if (term.package != assignment.term.package) open.push_back(solution_.satisfier(term));
      }
    }
    return reasons_behind(causes);
  }

 private:
  void learn(std::vector<Incompatibility> incompatibilities) {
    for (Incompatibility& given : incompatibilities) {
      std::vector<Term> terms = normalized(std::move(given.terms));
      if (std::any_of(terms.begin(), terms.end(), [](const Term& term) { return term.never_holds(); })) continue;
      if (terms.empty() && !refutation_) refutation_ = clauses_.size();
      clauses_.push_back({std::move(terms), given.reason, {}});
      watch(clauses_.size() - 1);
      unchecked_.push_back(clauses_.size() - 1);
    }
  }

  void watch(std::size_t clause) {
    for (const Term& term : clauses_[clause].terms) {
      if (term.package >= watchers_.size()) watchers_.resize(term.package + 1);
      watchers_[term.package].push_back(clause);
    }
  }

  void changed(PackageId package) {
    unchecked_.insert(unchecked_.end(), watchers_[package].begin(), watchers_[package].end());
  }

  /// Performs unit propagation, starting with the newest clause. Returns false once there can be no solution.
  bool propagate() {
    while (!refutation_ && !unchecked_.empty()) {
      const std::size_t clause = unchecked_.back();
      unchecked_.pop_back();
      check(clause);
    }
    return !refutation_;
  }

  /// If all terms but one hold, the remaining one must not, so its negation is derived. If all hold, that is a
  /// conflict.
  void check(std::size_t clause) {
    const Term* open = nullptr;
    for (const Term& term : clauses_[clause].terms) {
      if (solution_.satisfies(term)) continue;
      if (open != nullptr || solution_.contradicts(term)) return;
      open = &term;
    }
    if (open == nullptr) {
      unchecked_.push_back(clause);  // The clause may still be broken after the jump back.
      resolve_conflict(clause);
    } else {
      solution_.derive(open->negated(), clause);
      changed(open->package);
    }
  }

  /// Finds the root cause of a broken clause, learns it, and jumps back to the level at which it first applies.
  void resolve_conflict(std::size_t clause) {
    const std::size_t broken = clause;
    while (!clauses_[clause].terms.empty()) {
      const std::vector<Term>& terms = clauses_[clause].terms;
      std::vector<std::size_t> satisfiers(terms.size());
      std::transform(terms.begin(), terms.end(), satisfiers.begin(),
                     [&](const Term& term) { return solution_.satisfier(term); });
      const auto latest = std::max_element(satisfiers.begin(), satisfiers.end());
      const Term& term = terms[static_cast<std::size_t>(latest - satisfiers.begin())];
      const Assignment& satisfier = solution_.at(*latest);

      satisfiers.erase(latest);
      if (!satisfier.term.implies(term)) satisfiers.push_back(solution_.satisfier(term, &satisfier.term));
      std::size_t previous_level = 0;
      for (const std::size_t position : satisfiers) {
        previous_level = std::max(previous_level, solution_.at(position).level);
      }

      if (!satisfier.cause || previous_level < satisfier.level) {
        solution_.backtrack(previous_level);
        if (clause != broken) watch(clause);
        unchecked_.push_back(clause);
        return;
      }
      clause = add_resolvent(clause, *satisfier.cause, term.package);
    }
    refutation_ = clause;
  }

  /// Derives a clause from two that share the package `pivot`. For example, "a needs b 1" and "b 1 needs c" give "a
  /// needs c". Returns the new clause's position.
  std::size_t add_resolvent(std::size_t first, std::size_t second, PackageId pivot) {
    std::vector<Term> terms;
    std::optional<Term> either;
    for (const std::size_t parent : {first, second}) {
      for (const Term& term : clauses_[parent].terms) {
        if (term.package != pivot) {
          terms.push_back(term);
        } else {
          either = either ? either->unite(term) : term;
        }
      }
    }
    terms.push_back(std::move(either).value());
    clauses_.push_back({normalized(std::move(terms)), std::nullopt, {first, second}});
    return clauses_.size() - 1;
  }

  /// Decides on a candidate for the package with the best priority, unless the provider first reports new
  /// incompatibilities. Returns false when no package is left to decide.
  bool decide_next() {
    const Term* next = nullptr;
    int best = 0;
    for (const PackageId package : solution_.undecided()) {
      const Term* belief = solution_.belief(package);
      const int priority = provider_.priority(package, belief->candidates);
      if (next == nullptr || priority < best) {
        next = belief;
        best = priority;
      }
    }
    if (next == nullptr) return false;

    const std::size_t candidate = provider_.choose(next->package, next->candidates, solution_.choices());
    if (auto news = provider_.discover(next->package, candidate, solution_.choices()); !news.empty()) {
      learn(std::move(news));
    } else {
      decide(Term::in(next->package, CandidateSet::only(next->candidates.universe(), candidate)));
    }
    return true;
  }

  /// A package that nothing requires is left out of the solution. Where that would break a clause such as "b, or else
  /// c", this decides against the last alternative, so that propagation requires an earlier one. Returns false when no
  /// clause would be broken.
  bool rule_out_one() {
    for (const Clause& clause : clauses_) {
      if (!clause.reason) continue;
      const Term* last_open = nullptr;
      const bool broken = std::all_of(clause.terms.begin(), clause.terms.end(), [&](const Term& term) {
        if (solution_.satisfies(term)) return true;
        last_open = &term;
        return term.or_absent && !solution_.choices().of(term.package);
      });
      if (broken && last_open != nullptr) {
        decide({last_open->package, CandidateSet(last_open->candidates.universe()), true});
        return true;
      }
    }
    return false;
  }

  void decide(Term term) {
    changed(term.package);
    solution_.decide(std::move(term));
  }

  /// Collects the provider's reasons among the ancestors of some clauses. A clause always comes after its parents.
  [[nodiscard]] std::vector<std::size_t> reasons_behind(const std::set<std::size_t>& conclusions) const {
    std::set<std::size_t> reasons;
    std::vector<bool> used(clauses_.size());
    for (const std::size_t conclusion : conclusions) used[conclusion] = true;
    for (std::size_t clause = clauses_.size(); clause-- > 0;) {
      if (!used[clause]) continue;
      if (const auto& reason = clauses_[clause].reason) reasons.insert(*reason);
      for (const std::size_t parent : clauses_[clause].parents) used[parent] = true;
    }
    return {reasons.begin(), reasons.end()};
  }

  Provider& provider_;
  PartialSolution solution_;
  std::vector<Clause> clauses_;
  std::vector<std::vector<std::size_t>> watchers_;  // These are the clauses that name each package.
  std::vector<std::size_t> unchecked_;
  std::optional<std::size_t> refutation_;  // This is a clause without terms, which nothing can satisfy.
};

}  // namespace

Result solve(Provider& provider, std::vector<Incompatibility> requirements) {
  const auto search = std::make_shared<Search>(provider);
  Result result = search->run(std::move(requirements));
  result.reasons_against = [search](PackageId package, std::size_t candidate) {
    return search->reasons_against(package, candidate);
  };
  return result;
}

}  // namespace gpuenv::solver
