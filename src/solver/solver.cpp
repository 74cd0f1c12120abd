#include "gpuenv/solver/solver.hpp"

#include <algorithm>
#include <memory>
#include <numeric>
#include <set>

#include "clause.hpp"
#include "partial_solution.hpp"
#include "watchers.hpp"

namespace gpuenv::solver {
namespace {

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
      if (!decide_next() && !rule_out_one()) return {.solution = solution_.choices(), .checks = checks_};
    }
    return {.reasons = reasons_behind({*refutation_}), .checks = checks_};
  }

  /// Collects the reasons of the assignments that ruled out some candidates, and of those that they were derived from.
  [[nodiscard]] std::vector<std::size_t> reasons_against(PackageId package, const CandidateSet& candidates) const {
    std::vector<std::size_t> open;
    for (const std::size_t candidate : candidates.members()) {
      open.push_back(solution_.satisfier(Term::not_in(package, CandidateSet::only(candidates.universe(), candidate))));
    }
    std::set<std::size_t> causes;
    while (!open.empty()) {
      const Assignment& assignment = solution_.at(open.back());
      open.pop_back();
      if (!assignment.cause || !causes.insert(*assignment.cause).second) continue;
      for (const Term& term : clauses_[*assignment.cause].terms) {
        if (term.package != assignment.term.package) open.push_back(solution_.satisfier(term));
      }
    }
    return reasons_behind(std::move(causes));
  }

 private:
  void learn(std::vector<Incompatibility> incompatibilities) {
    for (Incompatibility& given : incompatibilities) {
      std::vector<Term> terms = normalized(std::move(given.terms));
      if (std::any_of(terms.begin(), terms.end(), [](const Term& term) { return term.never_holds(); })) continue;
      if (terms.empty() && !refutation_) refutation_ = clauses_.size();
      clauses_.push_back({std::move(terms), given.reason, {}});
      watchers_.add(clauses_.size() - 1);
      unchecked_.push_back(clauses_.size() - 1);
    }
  }

  void changed(PackageId package) {
    watchers_.restart(package);
    changed_.push_back(package);
  }

  /// Performs unit propagation, starting with the newest clause, and follows each change to its end before the next
  /// clause is looked at. Returns false once there can be no solution.
  bool propagate() {
    while (!refutation_ && !(changed_.empty() && unchecked_.empty())) {
      if (changed_.empty()) {
        const std::size_t clause = unchecked_.back();
        unchecked_.pop_back();
        if (watchers_.is_awake(clause)) check(clause);
      } else if (const auto clause = watchers_.next(changed_.back())) {
        check(*clause);
      } else {
        changed_.pop_back();
      }
    }
    return !refutation_;
  }

  /// If all terms but one hold, the remaining one must not, so its negation is derived. If all hold, that is a
  /// conflict.
  void check(std::size_t clause) {
    ++checks_;
    const std::vector<Term>& terms = clauses_[clause].terms;
    if (solution_.contradicts_any(terms)) return watchers_.put_to_sleep(clause);
    const Term* open = nullptr;
    for (const Term& term : terms) {
      if (solution_.satisfies(term)) continue;
      if (open != nullptr) return;
      open = &term;
    }
    if (open == nullptr) return resolve_conflict(clause);
    solution_.derive(open->negated(), clause);
    watchers_.put_to_sleep(clause);
    changed(open->package);
  }

  /// Undoes all above a decision level. Propagation was complete at that level, but only for the clauses of that time.
  /// What the later ones imply there is derived now, so that it stays when the search next jumps back to this level.
  void jump_back(std::size_t level) {
    solution_.backtrack(level);
    watchers_.wake_above(level);
    changed_.clear();
    unchecked_.resize(clauses_.size() - clauses_at_level_[level]);
    std::iota(unchecked_.begin(), unchecked_.end(), clauses_at_level_[level]);
    clauses_at_level_.resize(level);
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
        if (clause != broken) watchers_.add(clause);
        jump_back(previous_level);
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
    clauses_at_level_.push_back(clauses_.size());
    changed(term.package);
    solution_.decide(std::move(term));
  }

  /// Collects the provider's reasons among some clauses and their ancestors.
  [[nodiscard]] std::vector<std::size_t> reasons_behind(std::set<std::size_t> open) const {
    std::set<std::size_t> reasons;
    // A clause always comes after its parents, so taking the last one each time visits none twice.
    while (!open.empty()) {
      const Clause& clause = clauses_[open.extract(std::prev(open.end())).value()];
      if (clause.reason) reasons.insert(*clause.reason);
      open.insert(clause.parents.begin(), clause.parents.end());
    }
    return {reasons.begin(), reasons.end()};
  }

  Provider& provider_;
  PartialSolution solution_;
  std::vector<Clause> clauses_;
  std::vector<std::size_t> clauses_at_level_;  // There were this many clauses when the search left each level.
  Watchers watchers_{clauses_, solution_};
  std::vector<std::size_t> unchecked_;  // These clauses have not been checked at the present level.
  std::vector<PackageId> changed_;      // A pass over the clauses of each of these is under way.
  std::size_t checks_ = 0;
  std::optional<std::size_t> refutation_;  // This is a clause without terms, which nothing can satisfy.
};

}  // namespace

Result solve(Provider& provider, std::vector<Incompatibility> requirements) {
  const auto search = std::make_shared<Search>(provider);
  Result result = search->run(std::move(requirements));
  result.reasons_against = [search](PackageId package, const CandidateSet& candidates) {
    return search->reasons_against(package, candidates);
  };
  return result;
}

}  // namespace gpuenv::solver
