// Holds the solver against brute force, on random problems with every shape of incompatibility.
#include "gpuenv/solver/solver.hpp"

#include <algorithm>
#include <random>
#include <set>

#include "testing.hpp"

using namespace gpuenv::solver;

namespace {

constexpr std::size_t packages = 5;
constexpr std::size_t candidates = 3;

/// An incompatibility whose first term needs its package is withheld until one of those candidates is tried.
class LazyProvider final : public Provider {
 public:
  explicit LazyProvider(std::vector<Incompatibility> all) : withheld_(std::move(all)) {}

  std::vector<Incompatibility> requirements() {
    return release([](const Term& first) { return first.or_absent; });
  }
  int priority(PackageId /*package*/, const CandidateSet& allowed) override {
    return static_cast<int>(allowed.count());
  }
  std::size_t choose(PackageId /*package*/, const CandidateSet& allowed, const Choices& /*so_far*/) override {
    return allowed.members().front();
  }
  std::vector<Incompatibility> discover(PackageId package, std::size_t candidate, const Choices& /*so_far*/) override {
    return release([&](const Term& first) { return first.package == package && first.candidates.contains(candidate); });
  }

 private:
  std::vector<Incompatibility> release(const std::function<bool(const Term&)>& due) {
    const auto rest = std::stable_partition(withheld_.begin(), withheld_.end(),
                                            [&](const Incompatibility& each) { return !due(each.terms.front()); });
    std::vector<Incompatibility> released(rest, withheld_.end());
    withheld_.erase(rest, withheld_.end());
    return released;
  }

  std::vector<Incompatibility> withheld_;
};

bool breaks_none(const std::vector<Incompatibility>& problem, const Choices& choices) {
  return std::none_of(problem.begin(), problem.end(), [&](const Incompatibility& each) {
    return std::all_of(each.terms.begin(), each.terms.end(), [&](const Term& term) {
      const auto chosen = choices.of(term.package);
      return chosen ? term.candidates.contains(*chosen) : term.or_absent;
    });
  });
}

bool has_solution(const std::vector<Incompatibility>& problem, Choices& choices, PackageId next = 0) {
  if (next == packages) return breaks_none(problem, choices);
  for (std::size_t option = 0; option <= candidates; ++option) {
    choices.set(next, option < candidates ? std::optional(option) : std::nullopt);
    if (has_solution(problem, choices, next + 1)) return true;
  }
  return false;
}

std::vector<Incompatibility> random_problem(unsigned seed) {
  std::mt19937 random(seed);
  std::vector<Incompatibility> problem(4 + random() % 30);
  for (std::size_t i = 0; i < problem.size(); ++i) {
    problem[i].reason = i;
    problem[i].terms.resize(i == 0 ? 1 : 2 + random() % 2);
    for (Term& term : problem[i].terms) {
      term = {random() % packages, CandidateSet::where(candidates, [&](std::size_t) { return random() % 2 == 0; }),
              i == 0 || random() % 2 == 0};
    }
  }
  return problem;
}

Result solve_lazily(const std::vector<Incompatibility>& problem) {
  LazyProvider provider(problem);
  return solve(provider, provider.requirements());
}

CandidateSet only(std::size_t candidate) {
  return CandidateSet::only(candidates, candidate);
}

}  // namespace

TEST_CASE("solutions are valid, and the reasons of a conflict suffice for it", "[solver]") {
  std::set<bool> outcomes;
  for (unsigned seed = 0; seed < 3000; ++seed) {
    CAPTURE(seed);
    const std::vector<Incompatibility> problem = random_problem(seed);
    const Result result = solve_lazily(problem);
    outcomes.insert(result.solution.has_value());
    if (result.solution) {
      REQUIRE(breaks_none(problem, *result.solution));
      continue;
    }
    std::vector<Incompatibility> core;
    for (const std::size_t reason : result.reasons) core.push_back(problem[reason]);
    Choices choices;
    REQUIRE_FALSE(has_solution(core, choices));
  }
  CHECK(outcomes.size() == 2);
}

TEST_CASE("a constraint installs nothing, and of two alternatives the first is taken", "[solver]") {
  const CandidateSet any = ~CandidateSet(candidates);
  const Result result = solve_lazily({{{Term::not_in(0, any)}},
                                      {{Term::in(0, any), Term::in(1, ~only(2))}},
                                      {{Term::in(0, any), Term::not_in(2, only(1)), Term::not_in(3, any)}}});
  const Choices choices = result.solution.value();
  CHECK(choices.of(0) == 0U);
  CHECK_FALSE(choices.of(1));
  CHECK(choices.of(2) == 1U);
  CHECK_FALSE(choices.of(3));
}
