// Runs searches until one succeeds or proves that none can.
#include <algorithm>

#include "archives.hpp"
#include "distributions.hpp"
#include "explain.hpp"
#include "host_doubts.hpp"
#include "wishes.hpp"

namespace gpuenv::resolve {
namespace {

Draft write_down(const Search& search, const Choices& solution) {
  Draft draft;
  // Extras amend their project's entry, components refer to packages, and frameworks to both.
  for (const Stage stage : {Stage::python, Stage::conda, Stage::pypi, Stage::extra, Stage::supply, Stage::compiler,
                            Stage::component, Stage::framework}) {
    for (const auto& node : search.nodes()) {
      if (const auto candidate = solution.of(node->id); candidate && node->stage() == stage) {
        node->record(*candidate, solution, draft);
      }
    }
  }
  lock::Target& target = draft.target;
  if (target.needs.driver) {
    for (std::string& doubt : doubts_about_host(search.problem())) draft.warnings.push_back(std::move(doubt));
  }
  target.host = search.problem().host;
  target.env = search.problem().wishes.env;
  lock::sort_packages(target.packages);
  std::sort(target.stack.begin(), target.stack.end(), [](const lock::Part& a, const lock::Part& b) {
    return a.is_framework() != b.is_framework() ? a.is_framework() : a.name < b.name;
  });
  const auto place = [](const Choice& choice) {
    return std::tuple(!choice.is_framework, choice.name != "python", choice.name);
  };
  std::sort(draft.stack.begin(), draft.stack.end(),
            [&](const Choice& a, const Choice& b) { return place(a) < place(b); });
  std::sort(target.needs.code.begin(), target.needs.code.end(),
            [](const gpu::Code& a, const gpu::Code& b) { return a.library < b.library; });
  return draft;
}

/// Returns whether that is news.
bool tolerate(const std::vector<const Fact*>& facts, bool last_resorts, Lessons& lessons) {
  const std::size_t before = lessons.tolerated_costs.size();
  for (const Fact* fact : facts) {
    if (!fact->cost.empty() && is_last_resort(fact->cost) == last_resorts) lessons.tolerated_costs.insert(fact->cost);
  }
  return lessons.tolerated_costs.size() > before;
}

/// PubGrub finds a solution, not the best one. So whatever runs at a cost starts out forbidden, and is
/// let in only where a proof shows that nothing works without it.
Draft search_with(const Problem& problem, Distributions* distributions) {
  for (Lessons lessons;;) {
    try {
      Search search(problem, lessons, distributions);
      state_wishes(search);
      const solver::Result result = search.run();
      if (result.solution) return write_down(search, *result.solution);
      std::vector<const Fact*> facts;
      for (const std::size_t reason : result.reasons) facts.push_back(&search.fact(reason));
      if (!tolerate(facts, false, lessons) && !tolerate(facts, true, lessons)) throw refusal(problem, facts);
    } catch (const Restart&) {
      continue;
    }
  }
}

}  // namespace

lock::Target solve(const Problem& problem, Distributions& distributions) {
  Draft draft = search_with(problem, &distributions);
  if (problem.quiet) draft.warnings.clear();
  for (const std::string& warning : draft.warnings) distributions.services().reporter.warn(warning);
  return std::move(draft.target);
}

Plan solve_plan(const Problem& problem) {
  try {
    Draft draft = search_with(problem, nullptr);
    return {draft.cause.empty() ? gpu::Verdict::works : gpu::Verdict::warn, draft.cause.empty() ? "none" : draft.cause,
            std::move(draft.stack), std::move(draft.target.needs), std::move(draft.warnings)};
  } catch (const Error& error) {
    if (error.failure() != Failure::no_solution) throw;
    return {.verdict = gpu::Verdict::refuse, .cause = error.cause(), .refusal = error};
  }
}

}  // namespace gpuenv::resolve
