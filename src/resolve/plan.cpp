#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "gpuenv/python/interpreter.hpp"
#include "suggest.hpp"

namespace gpuenv::resolve {
namespace {

/// Whether a marker holds for every Python 3 that the manifest allows.
bool always_holds(const python::Marker& marker, const Problem& problem) {
  const std::set<Dotted>& minors = problem.book().pythons();
  return std::all_of(minors.begin(), minors.end(), [&](const Dotted& minor) {
    const bool allowed = problem.wishes.python ? problem.wishes.python->range.overlaps(minor) : minor.part(0) > 2;
    const python::Interpreter python{.version = python::Version::of(minor), .platform = problem.host.platform};
    return !allowed || marker.evaluate(python.markers());
  });
}

/// A framework under `pip:` counts as one under `framework:`, unless it may come from elsewhere.
void promote_frameworks(Problem& problem) {
  manifest::Wishes& wishes = problem.wishes;
  const bool conda_may_provide = !wishes.conda.empty();
  for (manifest::PipWish& wish : std::exchange(wishes.pip, {})) {
    const auto& marker = wish.requirement.marker;
    if (conda_may_provide || (marker && !always_holds(*marker, problem)) || !wish.source.empty()) continue;
    const std::string project = wish.requirement.project();
    const recipe::Recipe* recipe = problem.book().framework(project);
    if (recipe == nullptr || !contains(recipe->projects, project)) {
      wishes.pip.push_back(std::move(wish));
      continue;
    }
    const python::SpecifierSet versions = std::exchange(wish.requirement.specifiers, {});
    const bool named = std::any_of(wishes.frameworks.begin(), wishes.frameworks.end(),
                                   [&](const auto& each) { return each.project == project; });
    if (!named || !versions.clauses.empty()) {
      wishes.frameworks.push_back({recipe->name, project, {{versions, versions.str()}, wish.where}});
    }
    if (!wish.requirement.extras.empty()) wishes.pip.push_back(std::move(wish));
  }
}

/// What stops a framework or its CUDA, whatever the other lines say, is the better answer.
std::optional<Plan> simplest_refusal(const Problem& problem) {
  Problem simpler = problem;
  simpler.only_cuda = true;
  simpler.wishes.python.reset();
  simpler.wishes.components.clear();
  Plan plan = solve_plan(simpler);
  if (const auto cuda = problem.wishes.components.find("cuda");
      !plan.refusal && cuda != problem.wishes.components.end()) {
    simpler.wishes.components.insert(*cuda);
    plan = solve_plan(simpler);
  }
  return plan.refusal ? std::optional(std::move(plan)) : std::nullopt;
}

std::vector<Choice> what_was_asked(const Problem& problem) {
  std::vector<Choice> stack;
  for (const manifest::FrameworkWish& wish : problem.wishes.frameworks) {
    stack.push_back({wish.recipe, problem.book().recipe(wish.recipe).title, wish.version.range.text, true});
  }
  if (problem.wishes.python) stack.push_back({"python", "Python", problem.wishes.python->range.text});
  for (const auto& [name, wish] : problem.wishes.components) {
    if (wish.wanted) stack.push_back({name, problem.book().recipe(name).title, wish.version.range.text});
  }
  return stack;
}

}  // namespace

const Choice* Plan::find(std::string_view name) const {
  const auto found = std::find_if(stack.begin(), stack.end(), [&](const Choice& each) { return each.name == name; });
  return found == stack.end() ? nullptr : &*found;
}

Plan plan(const manifest::Manifest& manifest, const manifest::Target& target) {
  Problem problem = problem_of(manifest, target);
  promote_frameworks(problem);
  Plan result = solve_plan(problem);
  if (!result.refusal) return result;
  if (auto simpler = simplest_refusal(problem)) result = std::move(*simpler);
  result.stack = what_was_asked(problem);
  for (const std::string& hint : suggestions(problem, result.cause)) result.refusal = result.refusal->with_hint(hint);
  return result;
}

std::string describe(const std::vector<Choice>& stack) {
  Strings frameworks;
  Strings others;
  for (const Choice& choice : stack) {
    (choice.is_framework ? frameworks : others).emplace_back(trim(choice.title + " " + choice.version));
  }
  return listed(frameworks) + (frameworks.empty() || others.empty() ? "" : " with ") + listed(others);
}

}  // namespace gpuenv::resolve
