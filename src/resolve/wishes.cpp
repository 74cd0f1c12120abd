#include "wishes.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "compiler_node.hpp"
#include "component_node.hpp"
#include "distributions.hpp"
#include "explain.hpp"
#include "extensions.hpp"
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
    for (const manifest::DirectWish& wish : problem.wishes.direct) state_direct(wish, so_far);
    std::vector<const manifest::PipWish*> due;
    for (const manifest::PipWish& wish : problem.wishes.pip) {
      const auto& marker = wish.requirement.marker;
      if ((marker && !marker->evaluate(pythons.chosen(so_far).markers)) || !stated_.insert(&wish).second) continue;
      prefetch(search(), wish.requirement.project());
      due.push_back(&wish);
    }
    for (const manifest::PipWish* wish : due) {
      require_project(search(), asked(wish->where, wish->requirement.brief()), wish->requirement,
                      conditions_of(wish->requirement));
    }
  }

 private:
  [[nodiscard]] std::vector<Term> conditions_of(const python::Requirement& requirement) const {
    if (!requirement.marker) return {};
    Interpreters& pythons = search().interpreters();
    return {pythons.node().in(
        pythons.where([&](const Python& python) { return requirement.marker->evaluate(python.markers); }))};
  }

  void state_direct(const manifest::DirectWish& wish, const Choices& so_far) {
    Interpreters& pythons = search().interpreters();
    const auto& marker = wish.requirement.marker;
    if ((marker && !marker->evaluate(pythons.chosen(so_far).markers)) || !stated_.insert(&wish).second) return;
    const python::IndexFile& file =
        search().distributions().direct(search().problem(), wish, pythons.chosen_build(so_far));
    const std::string& project = file.parsed.project;
    const auto [entry, is_news] = search().lessons().direct.emplace(project, &file);
    if (entry->second != &file) throw Error(Failure::input, project + " is asked for from two places").at(wish.where);
    if (is_news && search().find(pypi_key(project)) != nullptr) throw Restart{};
    const Fact fact = asked(wish.where, project + " from " + wish.location);
    require_project(search(), fact, {project, wish.requirement.extras}, conditions_of(wish.requirement));
    const PypiNode& package = pypi_node(search(), project);
    search().require(fact, package, package.published(), conditions_of(wish.requirement));
  }

  std::set<const void*> stated_;
};

void state_file(Search& search, const std::string& name, const manifest::ComponentWish& wish) {
  const SupplyNode& supply = supply_node(search, name);
  Fact fact = asked(wish.version.where, supply.name() + " from " + fs::path(wish.file).filename().string());
  fact.cause = name + "-mismatch";
  search.require(fact, supply, supply.only(SupplyNode::archives));
  if (!wish.built_for) return;
  const ComponentNode& cuda = component_node(search, "cuda");
  fact.statement += ", which is for CUDA " + wish.built_for->str();
  fact.cause = "cuda-mismatch";
  search.require(fact, cuda,
                 cuda.where([&](std::size_t i) { return recipe::goes_with(*wish.built_for, cuda.release(i).series); }));
}

void state_component(Search& search, const std::string& name, const manifest::ComponentWish& wish) {
  const ComponentNode& component = component_node(search, name);
  if (!wish.wanted) {
    search.forbid(asked(wish.version.where, "no " + component.name()), {component.in(component.all())});
    return;
  }
  Fact fact = asked(wish.version.where, component.name() + " " + wish.version.range.text);
  if (!wish.file.empty()) {
    fact.statement += " from " + fs::path(wish.file).filename().string();
    state_file(search, name, wish);
  }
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
  const bool has_python_packages = !wishes.frameworks.empty() || !wishes.pip.empty() || !wishes.direct.empty();
  if (!wishes.python &&
      (has_python_packages ||
       (wishes.conda.empty() && ((wishes.components.empty() && !wishes.full_toolkit) || problem.host.cpu_only)))) {
    CondaNode& python = conda_node(search, "python");
    python.be_required({.statement = python.size() == 0 ? "needs Python" : ""}, python.all());
  }
  for (const manifest::CondaWish& wish : wishes.conda) {
    CondaNode& package = conda_node(search, wish.spec.name());
    package.be_required(asked(wish.where, "the conda package " + label_of(wish.spec)), package.matching(wish.spec),
                        wish.spec.field("version"));
  }
  if (!wishes.pip.empty() || !wishes.direct.empty()) {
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
    if (!problem.for_build) attach_extensions(search);
  }

  for (const manifest::FrameworkWish& wish : wishes.frameworks) state_framework(search, wish);
  for (const auto& [name, wish] : wishes.components) {
    if (!problem.host.cpu_only) state_component(search, name, wish);
  }
  if (wishes.full_toolkit && !problem.host.cpu_only) {
    const CompilerNode& compiler = compiler_node(search);
    search.require(asked(*wishes.full_toolkit, "the full toolkit"), compiler, compiler.all());
  }
  if (wishes.python) {
    require_python(search, asked(wishes.python->where, "Python " + wishes.python->range.text), wishes.python->range);
  }
  if (search.is_planning()) {
    for (const manifest::PipWish& wish : wishes.pip) state_planned_pip(search, wish);
    for (const manifest::PipWish& wish : wishes.pip) state_planned_extension(search, wish);
  } else {
    state_packages(search);
  }
}

}  // namespace gpuenv::resolve
