// Choosing among a framework's builds, and what each one entails.
#include "framework_node.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "pypi_node.hpp"
#include "python_node.hpp"
#include "supply_node.hpp"

namespace gpuenv::resolve {
namespace {

/// A series without a suitable build keeps one, of which a refusal can say why it does not serve.
std::vector<const recipe::Release*> candidates_of(const recipe::Recipe& recipe, const gpu::HostFacts& host) {
  std::vector<const recipe::Release*> candidates;
  for (auto first = recipe.releases.begin(); first != recipe.releases.end();) {
    const auto last = std::find_if(first, recipe.releases.end(),
                                   [&](const recipe::Release& each) { return each.series != first->series; });
    const std::size_t before = candidates.size();
    for (const bool cpu : {true, false}) {
      for (auto build = first; build != last; ++build) {
        if (build->cpu == cpu && suits(*build, host)) candidates.push_back(&*build);
      }
    }
    if (candidates.size() == before) candidates.push_back(&*first);
    first = last;
  }
  candidates.push_back(&recipe.unknown);
  return candidates;
}

/// `paddle==2.4.0` means any build of 2.4.0, although PEP 440 takes 2.4.0.post112 for another version.
bool meets(const recipe::Recipe& recipe, python::Version version, const python::Range& wanted) {
  if (wanted.contains(version)) return true;
  if (!recipe.label_of(version).starts_with(".post")) return false;
  version.post.reset();
  return wanted.contains(version);
}

}  // namespace

FrameworkNode::FrameworkNode(Search& search, const recipe::Recipe& recipe)
    : RecipeNode(search, recipe, candidates_of(recipe, search.problem().host)) {}

std::vector<ChosenFramework> chosen_frameworks(const Search& search, const Choices& so_far) {
  std::vector<ChosenFramework> chosen;
  for (const std::string& name : search.problem().book().framework_names()) {
    const auto* node = static_cast<const FrameworkNode*>(search.find(recipe_key(name)));
    if (const auto candidate = node != nullptr ? so_far.of(node->id) : std::nullopt) {
      chosen.push_back({*node, *candidate});
    }
  }
  return chosen;
}

CandidateSet FrameworkNode::meeting(const std::string& project, const python::SpecifierSet& wanted) const {
  return where([&](std::size_t i) { return is_known(i) && may_meet(recipe(), release(i), project, wanted); });
}

CandidateSet FrameworkNode::holding(const Published& wheel) const {
  return where([&](std::size_t i) { return is_known(i) && holds(search().problem(), recipe(), release(i), wheel); });
}

CandidateSet FrameworkNode::named_by(const std::string& extra) const {
  const std::string name = python::normalize_name(extra);
  const CandidateSet named = where([&](std::size_t i) {
    return !release(i).cpu && !release(i).extras.empty() && cut(release(i).build, ".").first == cut(name, "-").first;
  });
  return named.empty() || search().problem().host.cpu_only ? all() : named | unknown_releases();
}

void FrameworkNode::introduce() {
  RecipeNode::introduce();
  state_cost(unknown_releases(), "is not known to fit", "unknown-release");
  for (std::size_t i = 0; i < size(); ++i) {
    if (!release(i).caveat.empty()) state_cost(only(i), release(i).caveat, "known-problem");
  }
}

/// The locked build; else another build of a locked series, as when targets differ; else the newest.
std::size_t FrameworkNode::choose(const CandidateSet& allowed, const Choices& /*so_far*/) {
  const Problem& problem = search().problem();
  for (const lock::Package& pin : problem.pins) {
    const auto version = !pin.is_python() ? std::nullopt : python::Version::parse(pin.version);
    if (!version) continue;
    const CandidateSet same_series =
        allowed & where([&](std::size_t i) {
          return is_known(i) && version->is_in(release(i).series) &&
                 (contains(release(i).projects, pin.name) || contains(recipe().projects, pin.name));
        });
    if (same_series.empty()) continue;
    CandidateSet same_build = same_series & holding({pin.name, *version, pin.index()});
    for (const std::string& carrier : release(same_series.members().back()).index_for) {
      const lock::Package* its_pin = problem.pin(false, carrier);
      if (const auto its = python::Version::parse(its_pin != nullptr ? its_pin->version : "")) {
        same_build = same_build & holding({carrier, *its, its_pin->index()});
      }
    }
    // Another target's GPU build does not keep this one from its CPU build.
    const bool borrowed = problem.host.cpu_only && release(same_series.members().front()).cpu;
    return (same_build.empty() || borrowed ? same_series : same_build).members().front();
  }
  const std::vector<std::size_t> members = allowed.members();
  if (problem.oldest_first != recipe().name) return members.front();
  return *std::find_if(members.begin(), members.end(),
                       [&](std::size_t i) { return version(i) == version(members.back()); });
}

void FrameworkNode::examine(std::size_t candidate, const Choices& /*so_far*/) {
  if (!is_news(std::to_string(candidate))) return;
  state_python(candidate);
  if (!search().problem().host.cpu_only) state_components(candidate);
  if (search().is_planning()) return;
  for (const manifest::FrameworkWish& wish : search().problem().wishes.frameworks) {
    if (wish.recipe == recipe().name) state_wish(candidate, wish);
  }
  state_requirements(candidate);
}

void FrameworkNode::state_python(std::size_t candidate) {
  const auto& range = release(candidate).python;
  if (!range || !is_news("python " + range->text)) return;
  const CandidateSet alike =
      where([&](std::size_t i) { return release(i).python && release(i).python->text == range->text; });
  require_python(
      search(),
      {.subject = this, .versions = alike, .statement = "needs Python " + range->text, .cause = "python-mismatch"},
      *range);
}

void FrameworkNode::state_components(std::size_t candidate) {
  const Problem& problem = search().problem();
  for (const auto& [component, use] : release(candidate).uses) {
    const auto wish = problem.wishes.components.find(component);
    const bool declined = use.optional && wish != problem.wishes.components.end() && !wish->second.wanted;
    // As NCCL on Windows: the framework's build for that platform does without.
    const bool absent = !problem.book().recipe(component).releases.front().is_for(problem.host.platform);
    if (declined || absent || (problem.only_cuda && component != "cuda")) continue;
    state_use(candidate, component);
    supply_node(search(), component)
        .serve({.subject = this, .versions = only(candidate)}, release(candidate).supply_on(problem.host.platform));
  }
}

/// A framework that the manifest names has to bring in its package, which differs between builds.
void FrameworkNode::state_wish(std::size_t candidate, const manifest::FrameworkWish& wish) {
  const auto project_of = [&](std::size_t i) {
    return contains(release(i).projects, wish.project) ? wish.project : release(i).projects.front();
  };
  const std::string project = project_of(candidate);
  if (!is_news(fmt::format("wish {} {} {}", wish.version.where.line, wish.version.range.text, project))) return;

  const CandidateSet builds = where([&](std::size_t i) { return project_of(i) == project; });
  const PypiNode& package = pypi_node(search(), project);
  const CandidateSet wanted = package.matching(wish.version.range.specifiers) | package.where([&](std::size_t i) {
    return package.release(i).awaits == nullptr && meets(recipe(), package.release(i).version, wish.version.range);
  });
  Fact fact = asked(wish.version.where, wish.project + " " + wish.version.range.text);
  if (wanted.empty()) {
    require_project(search(), std::move(fact), {project, {}, wish.version.range.specifiers}, {in(builds)});
    return;
  }
  search().require(std::move(fact), package, wanted, {in(builds)});

  // This follows from the above, and is stated for the sake of the explanation.
  CandidateSet offered = unknown_releases();
  for (const std::size_t i : wanted.members()) {
    offered = offered | (package.release(i).from_conda ? all() : package.builds_of(i, *this));
  }
  std::map<std::string, CandidateSet> lacking;
  for (const std::size_t i : (builds & ~offered).members()) {
    lacking.try_emplace(index_in(search().problem(), release(i), project), size()).first->second.insert(i);
  }
  for (const auto& [index, versions] : lacking) {
    search().forbid({this, versions, fmt::format("is not on {}{}", index, search().problem().up_to_date_limit())});
  }
}

void FrameworkNode::state_requirements(std::size_t candidate) {
  const recipe::Release& build = release(candidate);
  for (const python::Requirement& requirement : build.requirements) {
    require_project(search(), {this, only(candidate), "needs " + requirement.brief()}, requirement, {});
  }
  if (build.extras.empty() || (search().problem().host.cpu_only && !is_known(candidate))) return;
  for (const std::string& project : build.projects) {
    search().when_present(pypi_key(project), [this, &build, candidate, project] {
      const PypiNode& package = pypi_node(search(), project);
      const python::Requirement with_extras{project, build.extras};
      require_project(search(), {this, only(candidate), "is installed as " + with_extras.brief()}, with_extras,
                      {package.in(package.published())});
    });
  }
}

}  // namespace gpuenv::resolve
