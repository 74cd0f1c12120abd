#include "framework_wishes.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <limits>

#include "explain.hpp"
#include "framework_node.hpp"
#include "suggest.hpp"

namespace gpuenv::resolve {
namespace {

std::string_view family_of(std::string_view label) {
  return label.substr(0, label.find_first_of("0123456789"));
}

/// The labels of a known release, if `wish` asks for another of the recipe's kind: +cu126, but not +ours.
Strings labels_instead(const FrameworkNode& framework, const manifest::FrameworkWish& wish) {
  const recipe::Recipe& recipe = framework.recipe();
  Strings labels;
  for (const python::Specifier& clause : wish.version.range.specifiers.clauses) {
    const std::string asked_for = recipe.label_of(clause.version);
    if (asked_for.empty() || std::none_of(recipe.releases.begin(), recipe.releases.end(), [&](const auto& build) {
          return family_of(build.label) == family_of(asked_for);
        })) {
      continue;
    }
    for (const std::size_t i : (~framework.unknown_releases()).members()) {
      const recipe::Release& build = framework.release(i);
      const std::string label = build.label.empty() ? "none" : build.label;
      if (clause.version.is_in(build.series) && !contains(labels, label)) labels.push_back(label);
    }
  }
  return labels;
}

bool is_named(const Problem& problem, const recipe::Recipe& recipe) {
  const auto& named = problem.wishes.frameworks;
  return std::any_of(named.begin(), named.end(), [&](const auto& each) { return each.recipe == recipe.name; });
}

/// torchvision 0.15 stands for the releases of torch that go with it, and jax[cuda12] for those builds.
void state_companion(Search& search, const recipe::Recipe& recipe, const manifest::PipWish& wish) {
  const std::string project = wish.requirement.project();
  const FrameworkNode& framework = framework_node(search, recipe.name);
  CandidateSet wanted = framework.meeting(project, wish.requirement.specifiers) &
                        framework.where([&](std::size_t i) { return has_project(framework.release(i), project); });
  if (wanted.empty()) return;
  for (const std::string& extra : wish.requirement.extras) wanted = wanted & framework.named_by(extra);
  Fact fact = asked(wish.where, wish.requirement.brief());
  if (!contains(recipe.projects, project)) fact.statement += ", which goes with " + describe(framework, wanted);
  search.require(std::move(fact), framework,
                 is_named(search.problem(), recipe) ? wanted | framework.unknown_releases() : wanted);
}

bool covers(const python::Range& range, const Dotted& series) {
  python::Version last = python::Version::of(series);
  last.release.push_back(std::numeric_limits<std::uint32_t>::max());
  return range.contains(python::Version::of(series)) && range.contains(last);
}

void state_constraints(Search& search, const recipe::Recipe& recipe, const manifest::PipWish& wish) {
  for (const recipe::Constraint& constraint : recipe.constraints) {
    if (constraint.requirement.project() != wish.requirement.project() || constraint.omitted ||
        !constraint.beside.empty()) {
      continue;
    }
    python::SpecifierSet both = constraint.requirement.specifiers;
    both.clauses.insert(both.clauses.end(), wish.requirement.specifiers.clauses.begin(),
                        wish.requirement.specifiers.clauses.end());
    if (!constraint.forbidden && both.is_satisfiable()) continue;
    const FrameworkNode& framework = framework_node(search, recipe.name);
    search.forbid(
        {&framework, framework.where([&](std::size_t i) {
           return framework.is_known(i) && covers(constraint.releases, framework.release(i).series);
         }),
         fmt::format("{}, but {} asks for {}", rule_of(constraint), wish.where.str(), wish.requirement.brief())});
  }
}

}  // namespace

// Only a range that names no known release reaches those without a recipe.
void state_framework(Search& search, const manifest::FrameworkWish& wish) {
  const FrameworkNode& framework = framework_node(search, wish.recipe);
  Fact fact = asked(wish.version.where, wish.project + " " + wish.version.range.text);
  CandidateSet wanted = framework.meeting(wish.project, wish.version.range.specifiers);
  if (wanted.empty()) {
    const Strings labels = labels_instead(framework, wish);
    if (labels.empty()) {
      wanted = framework.unknown_releases();
    } else {
      fact.statement += ", but the labels of that release's builds for this target are " + listed(labels);
      fact.cause = "cuda-mismatch";
    }
  } else if (wish.project != framework.recipe().projects.front()) {
    wanted = wanted & framework.where([&](std::size_t i) {
      return framework.release(i).cpu || contains(framework.release(i).projects, wish.project);
    });
    if (wanted.empty()) fact.statement += ", but that release is published under other names";
  }
  search.require(std::move(fact), framework, wanted);
}

void state_planned_pip(Search& search, const manifest::PipWish& wish) {
  const Problem& problem = search.problem();
  const std::string project = wish.requirement.project();
  if (const recipe::Recipe* recipe = framework_of(problem, project)) state_companion(search, *recipe, wish);
  if (problem.manifest.overrides.contains(project)) return;
  for (const manifest::FrameworkWish& framework : problem.wishes.frameworks) {
    state_constraints(search, problem.book().recipe(framework.recipe), wish);
  }
}

}  // namespace gpuenv::resolve
