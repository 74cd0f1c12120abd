// `pip: [lightning]` pulls in torch, and torch's recipe applies as if the manifest had named it.
#include <fmt/core.h>

#include "pypi_node.hpp"
#include "recipe_node.hpp"

namespace gpuenv::resolve {
namespace {

void attach_constraint(Search& search, const PypiNode& framework, const recipe::Constraint& constraint) {
  const std::string project = constraint.requirement.project();
  if (search.problem().manifest.overrides.contains(project)) return;
  search.when_present(pypi_key(project), [&search, &framework, &constraint, project] {
    const PypiNode& other = pypi_node(search, project);
    const std::string rule =
        constraint.forbidden ? "cannot be installed beside " + project : "needs " + constraint.requirement.brief();
    search.forbid({.subject = &framework,
                   .versions = framework.matching(constraint.releases.specifiers),
                   .statement = fmt::format("{} ({})", rule, constraint.reason),
                   .object = &other},
                  {other.in(constraint.forbidden ? other.all() : ~other.matching(constraint.requirement.specifiers))});
  });
}

void attach_framework(Search& search, const recipe::Recipe& recipe, const std::string& project) {
  const PypiNode& package = pypi_node(search, project);
  const RecipeNode& framework = recipe_node(search, recipe.name);
  for (std::size_t i = 0; i < framework.size(); ++i) {
    const CandidateSet versions = package.where([&](std::size_t j) {
      return !package.release(j).from_conda && framework.covering(package.release(j).version) == i;
    });
    search.require({&package, versions}, framework, framework.only(i));
  }
  for (const recipe::Constraint& constraint : recipe.constraints) attach_constraint(search, package, constraint);
}

/// A release's facts are those of its builds for the CUDA versions that it names, so they apply only
/// beside one of those.
void attach_component(Search& search, const recipe::Recipe& recipe, const std::string& name) {
  const CondaNode& package = conda_node(search, name);
  const RecipeNode& component = recipe_node(search, recipe.name);
  for (std::size_t i = 0; i < component.size(); ++i) {
    const recipe::Release& release = *component.release(i);
    if (release.conda.front() != name) continue;
    std::vector<Term> conditions;
    if (const auto use = release.uses.find("cuda"); use != release.uses.end()) {
      const RecipeNode& cuda = recipe_node(search, "cuda");
      conditions.push_back(cuda.in(cuda.overlapping(use->second.loads)));
    }
    search.require(
        {&package, package.where([&](std::size_t j) { return package.python_version(j).is_in(release.series); })},
        component, component.only(i), conditions);
  }
}

}  // namespace

void attach_recipes(Search& search) {
  for (const auto& entry : search.problem().book().recipes()) {
    const recipe::Recipe& recipe = entry.second;
    for (const std::string& project : recipe.projects) {
      search.when_present(pypi_key(project),
                          [&search, &recipe, project] { attach_framework(search, recipe, project); });
    }
    std::set<std::string> providers;
    for (const recipe::Release& release : recipe.releases) {
      if (!release.conda.empty()) providers.insert(release.conda.front());
    }
    for (const std::string& name : providers) {
      search.when_present(conda_key(name), [&search, &recipe, name] { attach_component(search, recipe, name); });
    }
  }
}

}  // namespace gpuenv::resolve
