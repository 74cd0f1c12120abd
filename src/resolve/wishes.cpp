#include "wishes.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "component_node.hpp"
#include "explain.hpp"
#include "framework_node.hpp"
#include "pypi_node.hpp"
#include "python_node.hpp"

namespace gpuenv::resolve {
namespace {

/// "numpy >=1.19 py38*", which reads better than the canonical spelling with its brackets.
std::string label_of(const conda::MatchSpec& spec) {
  Strings parts{spec.name(), spec.field("version"), spec.field("build")};
  std::erase(parts, "");
  return join(parts, " ");
}

/// The wishes for Python packages, as one package of its own. It is decided after conda's, so that by
/// then it is known which Python evaluates the markers, and which projects conda installs.
class PipWishesNode final : public Node {
 public:
  using Node::Node;

  [[nodiscard]] std::string name() const override { return "pip"; }
  [[nodiscard]] std::size_t size() const override { return 1; }
  [[nodiscard]] std::string version(std::size_t /*candidate*/) const override { return ""; }
  [[nodiscard]] Stage stage() const override { return Stage::pip_wishes; }
  std::size_t choose(const CandidateSet& /*allowed*/, const Choices& /*so_far*/) override { return 0; }

  void examine(std::size_t /*candidate*/, const Choices& so_far) override {
    const Problem& problem = search().problem();
    Interpreters& pythons = search().interpreters();
    std::vector<const manifest::PipWish*> due;
    for (const manifest::PipWish& wish : problem.wishes.pip) {
      const auto& marker = wish.requirement.marker;
      if ((marker && !marker->evaluate(pythons.chosen(so_far).markers)) || !stated_.insert(&wish).second) continue;
      search().catalog().index(problem.index_of(wish.requirement.project())).prefetch(wish.requirement.project());
      due.push_back(&wish);
    }
    for (const manifest::PipWish* wish : due) {
      std::vector<Term> conditions;
      if (const auto& marker = wish->requirement.marker) {
        conditions.push_back(
            pythons.node().in(pythons.where([&](const Python& python) { return marker->evaluate(python.markers); })));
      }
      require_project(search(), asked(wish->where, wish->requirement.brief()), wish->requirement, conditions);
    }
  }

 private:
  std::set<const manifest::PipWish*> stated_;
};

/// Only a range that names no known release reaches those without a recipe.
void state_framework(Search& search, const manifest::FrameworkWish& wish) {
  const FrameworkNode& framework = framework_node(search, wish.recipe);
  Fact fact = asked(wish.version.where, wish.project + " " + wish.version.range.text);
  CandidateSet wanted = framework.meeting(wish.project, wish.version.range.specifiers);
  if (wanted.empty()) {
    wanted = framework.unknown_releases();
  } else if (wish.project != framework.recipe().projects.front()) {
    wanted = wanted & framework.where([&](std::size_t i) {
      return framework.release(i).cpu || contains(framework.release(i).projects, wish.project);
    });
    if (wanted.empty()) {
      fact.statement += ", but that release is published under other names";
      fact.hint = "'framework: " + wish.recipe + "' finds the right package";
    }
  }
  search.require(std::move(fact), framework, wanted);
}

/// In a plan, a wish for torchvision stands for the releases of torch that go with it.
void state_companion(Search& search, const manifest::PipWish& wish) {
  const std::string project = wish.requirement.project();
  const recipe::Recipe* recipe = framework_of(search.problem(), project);
  if (recipe == nullptr) return;
  const FrameworkNode& framework = framework_node(search, recipe->name);
  const CandidateSet wanted =
      framework.meeting(project, wish.requirement.specifiers) &
      framework.where([&](std::size_t i) { return has_project(framework.release(i), project); });
  if (wanted.empty()) return;
  const auto& named = search.problem().wishes.frameworks;
  const bool is_named =
      std::any_of(named.begin(), named.end(), [&](const auto& each) { return each.recipe == recipe->name; });
  search.require(asked(wish.where, wish.requirement.brief()), framework,
                 is_named ? wanted | framework.unknown_releases() : wanted);
}

void state_component(Search& search, const std::string& name, const manifest::ComponentWish& wish) {
  const ComponentNode& component = component_node(search, name);
  if (!wish.wanted) {
    search.forbid(asked(wish.version.where, "no " + component.name()), {component.in(component.all())});
    return;
  }
  Fact fact = asked(wish.version.where, component.name() + " " + wish.version.range.text);
  const CandidateSet wanted = component.overlapping(wish.version.range);
  if (wanted.empty()) {
    fact.statement += fmt::format(", but gpuenv has recipes only for {}", describe(component, component.all()));
    fact.hint = nearest_versions(component, wish.version.range.text);
    fact.cause = name + "-mismatch";
  }
  search.require(std::move(fact), component, wanted);
}

/// What holds of Python whether it is asked for or a conda package brings it.
void state_python_rules(Search& search) {
  const Problem& problem = search.problem();
  const CondaNode& python = conda_node(search, "python");
  search.forbid({&python, python.where([&](std::size_t i) {
                   return contains(python.build(i).build, "pypy") || contains(python.build(i).build, "graalpy");
                 })});
  if (problem.for_build) return;
  CondaNode& pip = conda_node(search, "pip");
  pip.be_required({&python, python.all(), "comes with pip"}, pip.all());
}

void state_packages(Search& search) {
  const Problem& problem = search.problem();
  const manifest::Wishes& wishes = problem.wishes;
  const bool has_python_packages = !wishes.frameworks.empty() || !wishes.pip.empty();
  if (!wishes.python &&
      (has_python_packages || (wishes.conda.empty() && (wishes.components.empty() || problem.host.cpu_only)))) {
    CondaNode& python = conda_node(search, "python");
    python.be_required({.statement = python.size() == 0 ? "needs Python" : ""}, python.all());
  }
  for (const manifest::CondaWish& wish : wishes.conda) {
    CondaNode& package = conda_node(search, wish.spec.name());
    package.be_required(asked(wish.where, "the conda package " + label_of(wish.spec)), package.matching(wish.spec),
                        wish.spec.field("version"));
  }
  if (!wishes.pip.empty()) {
    const Node& pip_wishes = search.node<PipWishesNode>("pip wishes");
    search.require({}, pip_wishes, pip_wishes.all());
  }
}

}  // namespace

void state_wishes(Search& search) {
  const Problem& problem = search.problem();
  const manifest::Wishes& wishes = problem.wishes;
  if (!search.is_planning()) {
    search.when_present(conda_key("python"), [&search] { state_python_rules(search); });
    if (!problem.for_build) attach_recipes(search);
  }

  for (const manifest::FrameworkWish& wish : wishes.frameworks) state_framework(search, wish);
  for (const auto& [name, wish] : wishes.components) {
    if (!problem.host.cpu_only) state_component(search, name, wish);
  }
  if (wishes.python) {
    require_python(search, asked(wishes.python->where, "Python " + wishes.python->range.text), wishes.python->range);
  }
  if (search.is_planning()) {
    for (const manifest::PipWish& wish : wishes.pip) state_companion(search, wish);
  } else {
    state_packages(search);
  }
}

}  // namespace gpuenv::resolve
