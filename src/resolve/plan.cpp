#include <fmt/core.h>

#include <algorithm>

#include "suggest.hpp"

namespace gpuenv::resolve {
namespace {

/// A framework under `pip:` counts as one under `framework:`, unless it may come from elsewhere.
void promote_frameworks(Problem& problem) {
  manifest::Wishes& wishes = problem.wishes;
  const bool conda_may_provide = !wishes.conda.empty();
  std::erase_if(wishes.pip, [&](const manifest::PipWish& wish) {
    if (conda_may_provide || wish.requirement.marker || !wish.source.empty()) return true;
    const std::string project = wish.requirement.project();
    const recipe::Recipe* recipe = problem.book().framework(project);
    if (recipe == nullptr || !contains(recipe->projects, project)) return false;
    const python::SpecifierSet& versions = wish.requirement.specifiers;
    wishes.frameworks.push_back({recipe->name, project, {{versions, versions.str()}, wish.where}});
    return true;
  });
}

std::vector<Choice> what_was_asked(const Problem& problem) {
  const auto& recipes = problem.book().recipes();
  std::vector<Choice> stack;
  for (const manifest::FrameworkWish& wish : problem.wishes.frameworks) {
    stack.push_back({wish.recipe, recipes.at(wish.recipe).title, wish.version.range.text, true});
  }
  if (problem.wishes.python) stack.push_back({"python", "Python", problem.wishes.python->range.text});
  for (const auto& [name, wish] : problem.wishes.components) {
    if (wish.wanted) stack.push_back({name, recipes.at(name).title, wish.version.range.text});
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
  // What stops a framework or its CUDA, whatever the other lines say, is the better answer.
  Problem frameworks_alone = problem;
  frameworks_alone.only_cuda = true;
  frameworks_alone.wishes.python.reset();
  frameworks_alone.wishes.components.clear();
  if (Plan deeper = solve_plan(frameworks_alone); deeper.refusal) result = std::move(deeper);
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
