// `pip: [lightning]` pulls in torch, and torch's recipe applies as if the manifest had named it.
#include <fmt/core.h>

#include <algorithm>

#include "component_node.hpp"
#include "framework_node.hpp"
#include "pypi_node.hpp"

namespace gpuenv::resolve {
namespace {

void state_constraint(Search& search, const PypiNode& framework, const recipe::Constraint& constraint) {
  const PypiNode& other = pypi_node(search, constraint.requirement.project());
  std::vector<Term> terms{
      other.in(constraint.forbidden ? other.all() : ~other.matching(constraint.requirement.specifiers))};
  if (!constraint.beside.empty()) {
    const PypiNode& third = pypi_node(search, constraint.beside);
    terms.push_back(third.in(third.all()));
  }
  search.forbid({.subject = &framework,
                 .versions = framework.matching(constraint.releases.specifiers),
                 .statement = rule_of(constraint),
                 .object = &other},
                std::move(terms));
}

void attach_constraint(Search& search, const PypiNode& framework, const recipe::Constraint& constraint) {
  const std::string project = constraint.requirement.project();
  if (constraint.omitted || project == framework.name() || search.problem().manifest.overrides.contains(project)) {
    return;
  }
  // The constraint also binds conda's build of the project, through the node that links the two.
  search.lessons().bounded.insert(project);
  if (search.lessons().from_conda.contains(project)) pypi_node(search, project);
  search.when_present(pypi_key(constraint.beside.empty() ? project : constraint.beside), [&, project] {
    search.when_present(pypi_key(project), [&] { state_constraint(search, framework, constraint); });
  });
}

/// Each release of the package belongs to some builds; or to builds that do not suit; or to no known one.
void attach_project(Search& search, const recipe::Recipe& recipe, const std::string& project) {
  const Problem& problem = search.problem();
  const PypiNode& package = pypi_node(search, project);
  const FrameworkNode& framework = framework_node(search, recipe.name);
  search.require({&package, package.published()}, framework, framework.all());

  std::map<std::vector<std::size_t>, std::pair<CandidateSet, CandidateSet>> groups;  // releases, and their builds
  CandidateSet unsuited(package.size());
  for (const std::size_t i : package.published().members()) {
    CandidateSet builds = package.builds_of(i, framework);
    const Published wheel{project, package.release(i).version, package.release(i).index};
    if (builds.empty() &&
        std::any_of(recipe.releases.begin(), recipe.releases.end(),
                    [&](const recipe::Release& build) { return holds(problem, recipe, build, wheel); })) {
      unsuited.insert(i);
      continue;
    }
    // A companion also goes with the framework's later releases, if its own metadata agrees.
    if (builds.empty() || (!contains(recipe.projects, project) && wheel.index == problem.index_of(project))) {
      builds = builds | framework.unknown_releases();
    }
    groups.try_emplace(builds.members(), CandidateSet(package.size()), builds).first->second.first.insert(i);
  }
  for (const auto& group : groups) search.require({&package, group.second.first}, framework, group.second.second);
  search.forbid(
      {.subject = &package,
       .versions = unsuited,
       .statement = fmt::format("from {} is not a {} for {}", package.source(),
                                problem.host.cpu_only ? "build" : "GPU build", to_string(problem.host.platform)),
       .cause = "platform-unsupported",
       .hint = "'framework: " + recipe.name + "' finds the right package, wherever it is published",
       .incidental = true});

  if (std::any_of(recipe.releases.begin(), recipe.releases.end(),
                  [&](const recipe::Release& build) { return build.companions.contains(project); })) {
    return;
  }
  for (const recipe::Constraint& constraint : recipe.constraints) attach_constraint(search, package, constraint);
}

void attach_framework(Search& search, const recipe::Recipe& recipe) {
  std::set<std::string> projects(recipe.projects.begin(), recipe.projects.end());
  for (const recipe::Release& build : recipe.releases) {
    if (build.cpu && !search.problem().host.cpu_only) continue;
    projects.insert(build.projects.begin(), build.projects.end());
    for (const auto& companion : build.companions) projects.insert(companion.first);
  }
  for (const std::string& project : projects) {
    search.when_present(pypi_key(project), [&search, &recipe, project] { attach_project(search, recipe, project); });
  }
}

/// A release's facts are those of its builds for the CUDA versions that it names, so they apply only
/// beside one of those.
void attach_conda_package(Search& search, const recipe::Recipe& recipe, const std::string& name) {
  const CondaNode& package = conda_node(search, name);
  const ComponentNode& component = component_node(search, recipe.name);
  for (std::size_t i = 0; i < component.size(); ++i) {
    const recipe::Release& release = component.release(i);
    if (release.conda.empty() || release.conda.front() != name) continue;
    std::vector<Term> conditions;
    if (const auto use = release.uses.find("cuda"); use != release.uses.end()) {
      const ComponentNode& cuda = component_node(search, "cuda");
      conditions.push_back(cuda.in(cuda.overlapping(use->second.loads)));
    }
    search.require(
        {&package, package.where([&](std::size_t j) { return package.python_version(j).is_in(release.series); })},
        component, component.only(i), conditions);
  }
}

void attach_component(Search& search, const recipe::Recipe& recipe) {
  std::set<std::string> providers;
  for (const recipe::Release& release : recipe.releases) {
    if (!release.conda.empty()) providers.insert(release.conda.front());
  }
  for (const std::string& name : providers) {
    search.when_present(conda_key(name), [&search, &recipe, name] { attach_conda_package(search, recipe, name); });
  }
}

}  // namespace

std::string rule_of(const recipe::Constraint& constraint) {
  return fmt::format("{} {} ({})", constraint.forbidden ? "cannot be installed beside" : "needs",
                     constraint.requirement.brief(), constraint.reason);
}

void attach_recipes(Search& search) {
  for (const auto& entry : search.problem().book().recipes()) {
    if (entry.second.kind == recipe::Recipe::Kind::framework) {
      attach_framework(search, entry.second);
    } else {
      attach_component(search, entry.second);
    }
  }
}

}  // namespace gpuenv::resolve
