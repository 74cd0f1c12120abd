#include "wishes.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "component_node.hpp"
#include "explain.hpp"
#include "framework_node.hpp"
#include "framework_wishes.hpp"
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
  // Its sys_platform is "linux2", so it would meet a wish for Linux only by leaving that out.
  const auto& wishes = problem.wishes.pip;
  if (!problem.wishes.python &&
      std::any_of(wishes.begin(), wishes.end(), [](const auto& wish) { return wish.requirement.marker.has_value(); })) {
    search.forbid({&python, python.where([&](std::size_t i) { return python.python_version(i).part(0) < 3; })});
  }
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
    for (const manifest::PipWish& wish : wishes.pip) state_planned_pip(search, wish);
  } else {
    state_packages(search);
  }
}

}  // namespace gpuenv::resolve
