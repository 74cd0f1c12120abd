// Choosing among a Python project's releases, and what each one entails.
#include "pypi_node.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "compiler_node.hpp"
#include "component_node.hpp"
#include "distributions.hpp"
#include "explain.hpp"
#include "extensions.hpp"
#include "framework_node.hpp"
#include "gpuenv/fetch/url.hpp"

namespace gpuenv::resolve {
namespace {

/// After this many of its releases were tried, a project is decided before what it conflicts with.
/// Otherwise the newest numpy would push numba back to its first releases.
constexpr std::size_t tries_before_promotion = 5;

/// `project[extra]`: the same release as the project, with more requirements.
class ExtraNode final : public Node {
 public:
  ExtraNode(Search& search, PypiNode& base, std::string extra) : Node(search), base_(base), extra_(std::move(extra)) {}

  [[nodiscard]] std::string name() const override { return base_.name() + "[" + extra_ + "]"; }
  [[nodiscard]] std::size_t size() const override { return base_.size(); }
  [[nodiscard]] std::string version(std::size_t candidate) const override { return base_.version(candidate); }
  [[nodiscard]] Stage stage() const override { return Stage::extra; }

  void introduce() override {
    const recipe::Recipe* recipe = framework_of(search().problem(), base_.name());
    if (recipe == nullptr) return;
    const FrameworkNode& framework = framework_node(search(), recipe->name);
    search().require({this, base_.published()}, framework, framework.named_by(extra_));
  }

  std::size_t choose(const CandidateSet& allowed, const Choices& so_far) override {
    const auto decided = so_far.of(base_.id);
    return decided && allowed.contains(*decided) ? *decided : base_.choose(allowed, so_far);
  }

  void examine(std::size_t candidate, const Choices& so_far) override {
    if (linked_.insert(candidate).second) search().require({this, only(candidate)}, base_, only(candidate));
    if (so_far.of(base_.id) == candidate &&
        examined_.emplace(candidate, search().interpreters().chosen(so_far).first_build).second) {
      base_.state_requirements(*this, candidate, extra_, so_far);
    }
  }

  void record(std::size_t candidate, const Choices& solution, Draft& draft) override {
    for (lock::Package& package : draft.target.packages) {
      if (!package.is_python() || package.name != base_.name()) continue;
      for (std::string& requirement : base_.requirements(candidate, extra_, solution)) {
        package.depends.push_back(std::move(requirement));
      }
      std::sort(package.depends.begin(), package.depends.end());
      package.depends.erase(std::unique(package.depends.begin(), package.depends.end()), package.depends.end());
    }
  }

 private:
  PypiNode& base_;
  std::string extra_;
  std::set<std::size_t> linked_;
  std::set<std::pair<std::size_t, std::size_t>> examined_;
};

bool applies(const python::Requirement& requirement, const Python& python, const std::string& extra) {
  if (!requirement.marker) return extra.empty();
  if (extra.empty()) return requirement.marker->evaluate(python.markers);
  python::MarkerEnvironment with_extra = python.markers;
  with_extra["extra"] = extra;
  return requirement.marker->evaluate(with_extra) && !requirement.marker->evaluate(python.markers);
}

bool has_project(const Search& search, const std::string& index, const std::string& project) {
  try {
    return !search.catalog().index(index).files(project).empty();
  } catch (const Error& error) {
    throw source_error(error, index);
  }
}

/// Whether neither the manifest nor a recipe says where the project is.
bool may_be_anywhere(const Problem& problem, const std::string& project) {
  return !problem.indexes.contains(project) && framework_of(problem, project) == nullptr;
}

/// What a private project needs may be private too, and anyone can register that name on the public index.
void look_beside(Search& search, const std::string& index, const std::string& project) {
  const Problem& problem = search.problem();
  if (!problem.is_private(index) || search.lessons().private_indexes.contains(project) ||
      !may_be_anywhere(problem, project) || !has_project(search, index, project)) {
    return;
  }
  search.lessons().private_indexes.emplace(project, index);
  if (search.find(pypi_key(project)) != nullptr) throw Restart{};
}

}  // namespace

std::string index_of(const Search& search, const std::string& project) {
  const Problem& problem = search.problem();
  const TextMap& found = search.lessons().private_indexes;
  if (found.contains(project)) return found.at(project);
  for (const std::string& index : problem.asked_first) {
    if (may_be_anywhere(problem, project) && has_project(search, index, project)) return index;
  }
  return problem.index_of(project);
}

void prefetch(const Search& search, const std::string& project) {
  const Problem& problem = search.problem();
  const bool is_open = !problem.asked_first.empty() && may_be_anywhere(problem, project);
  search.catalog().index(is_open ? problem.asked_first.front() : index_of(search, project)).prefetch(project);
}

void require_project(Search& search, Fact fact, const python::Requirement& requirement,
                     const std::vector<Term>& conditions) {
  PypiNode& project = pypi_node(search, requirement.project());
  const CandidateSet wanted = project.matching(requirement.specifiers);
  if (wanted.empty()) {
    fact.statement += fmt::format(", but {} has no such {}{}", project.source(),
                                  project.size() == 0 ? "project" : "version", search.problem().up_to_date_limit());
    if (fact.subject == nullptr) {
      fact.hint = project.size() > 0
                      ? nearest_versions(project, requirement.specifiers.str())
                      : "check the spelling, and the address of '" + project.source() + "' in 'gpuenv config'";
    }
  }
  search.require(fact, project, wanted, conditions);
  for (const std::string& written : requirement.extras) {
    const std::string extra = python::normalize_name(written);
    search.require(fact, search.node<ExtraNode>(pypi_key(project.name()) + " " + extra, project, extra), wanted,
                   conditions);
  }
}

int PypiNode::precedence(const CandidateSet& allowed) const {
  if (search().problem().is_private(source_)) return -1;
  if (allowed.count() == 1) return 0;
  return search().lessons().decide_early.contains(project_) ? 1 : pin_ != nullptr ? 2 : 3;
}

std::size_t PypiNode::choose(const CandidateSet& allowed, const Choices& so_far) {
  // NVIDIA's wheels go together best as they were released, so each stays as near to its toolkit as it can.
  const std::optional<Dotted> series = series_of_wheel(search(), so_far, project_);
  const auto demerit = [&](std::size_t i) {
    const Release& each = release(i);
    const bool beyond = series && !each.version.is_in(*series) && each.version > python::Version::of(*series);
    const bool is_pinned = pinned_version_ && std::is_eq(each.version.compare_public(*pinned_version_));
    return std::tuple(
        each.from_conda, each.awaits != nullptr, !is_pinned, !is_pinned || each.version != *pinned_version_,
        each.yanked, each.version.is_prerelease() && !search().problem().manifest.prereleases, beyond ? size() - i : 0);
  };
  const std::vector<std::size_t> members = allowed.members();
  return *std::min_element(members.begin(), members.end(),
                           [&](std::size_t a, std::size_t b) { return demerit(a) < demerit(b); });
}

void PypiNode::examine(std::size_t candidate, const Choices& so_far) {
  if (release(candidate).awaits != nullptr) {
    search().lessons().opened_indexes.insert(release(candidate).index);
    throw Restart{};
  }
  Interpreters& pythons = search().interpreters();
  const Python& python = pythons.chosen(so_far);
  if (release(candidate).from_conda || !examined_.emplace(candidate, python.first_build).second ||
      state_missing_wheels(candidate, python)) {
    return;
  }
  const auto tries = std::count_if(examined_.begin(), examined_.end(),
                                   [&](const auto& each) { return each.second == python.first_build; });
  if (static_cast<std::size_t>(tries) > tries_before_promotion &&
      search().lessons().decide_early.insert(project_).second) {
    throw Restart{};
  }

  const python::IndexFile* file = best_file(candidate, python);
  if (file == nullptr) {
    search().forbid({.subject = this,
                     .versions = only(candidate),
                     .statement = "has no file for Python " + python.interpreter.version.str(),
                     .object = &pythons.node(),
                     .cause = "python-mismatch"},
                    {pythons.node().in(python.builds)});
    return;
  }
  if (!file->parsed.is_wheel()) prefer_python_with_wheel(candidate);
  state_requirements(*this, candidate, "", so_far);
  if (const auto build = search().distributions().inside_build(search().problem(), release(candidate).index, *file);
      build && build->needs_nvcc) {
    const CompilerNode& compiler = compiler_node(search());
    search().require({this, only(candidate), "is built with nvcc"}, compiler, compiler.all(),
                     {pythons.node().in(python.builds)});
  }
}

/// Before building from source, lets a Python that is free to move go where this release has a wheel.
void PypiNode::prefer_python_with_wheel(std::size_t candidate) {
  Strings tags;
  for (const python::IndexFile* file : release(candidate).files) {
    tags.insert(tags.end(), file->parsed.tags.begin(), file->parsed.tags.end());
  }
  if (!tags.empty() && search().lessons().wheel_tags.emplace(project_, std::move(tags)).second) throw Restart{};
}

bool PypiNode::omits(std::size_t candidate, const python::Requirement& requirement) const {
  return framework_ != nullptr && std::any_of(framework_->constraints.begin(), framework_->constraints.end(),
                                              [&](const recipe::Constraint& each) {
                                                return each.omitted &&
                                                       each.requirement.project() == requirement.project() &&
                                                       each.releases.contains(release(candidate).version);
                                              });
}

void PypiNode::state_requirements(const Node& subject, std::size_t candidate, const std::string& extra,
                                  const Choices& so_far) {
  Interpreters& pythons = search().interpreters();
  const Problem& problem = search().problem();
  const Python& python = pythons.chosen(so_far);
  const python::IndexFile* file = best_file(candidate, python);
  if (file == nullptr) return;
  const python::Metadata& metadata =
      search().distributions().metadata(problem, release(candidate).index, *file, pythons.chosen_build(so_far));
  const std::string abi = python.interpreter.abi();
  const CandidateSet same_file = pythons.where(
      [&](const Python& other) { return other.interpreter.abi() == abi && best_file(candidate, other) == file; });
  const auto on = [&](const auto& holds) {
    return pythons.node().in(same_file & pythons.where([&](const Python& other) {
      return other.builds.intersects(same_file) && holds(other);
    }));
  };
  const auto fact = [&](std::string statement) { return Fact{&subject, only(candidate), std::move(statement)}; };

  if (!metadata.unreadable.empty()) {
    search().forbid(fact("has a requirement that cannot be read: " + metadata.unreadable),
                    {pythons.node().in(same_file)});
  }
  if (!python.interpreter.satisfies(metadata.requires_python)) {
    search().forbid({.subject = &subject,
                     .versions = only(candidate),
                     .statement = "needs Python " + metadata.requires_python.str(),
                     .object = &pythons.node(),
                     .cause = "python-mismatch"},
                    {on([&](const Python& other) { return !other.interpreter.satisfies(metadata.requires_python); })});
    return;
  }
  std::vector<python::Requirement> active;
  for (const python::Requirement& requirement : metadata.requirements) {
    if (!applies(requirement, python, extra) || omits(candidate, requirement)) continue;
    active.push_back(requirement);
    if (search().lessons().direct.contains(requirement.project())) {
      active.back().url.clear();
    } else {
      look_beside(search(), release(candidate).index, requirement.project());
      prefetch(search(), requirement.project());
    }
  }
  for (python::Requirement& requirement : active) {
    const Term condition = on([&](const Python& other) { return applies(requirement, other, extra); });
    const auto replacement = problem.manifest.overrides.find(requirement.project());
    const bool overridden = replacement != problem.manifest.overrides.end();
    if (overridden) requirement = {requirement.name, requirement.extras, replacement->second};
    if (requirement.url.empty()) {
      require_project(search(), fact("needs " + requirement.brief() + (overridden ? " (by 'overrides')" : "")),
                      requirement, {condition});
    } else {
      search().forbid(fact("needs " + requirement.name + " from " + fetch::redacted(requirement.url) +
                           ", which counts only if the manifest's 'pip' has it too"),
                      {condition});
    }
  }
}

Strings PypiNode::requirements(std::size_t candidate, const std::string& extra, const Choices& solution) {
  Interpreters& pythons = search().interpreters();
  const Python& python = pythons.chosen(solution);
  const python::Metadata& metadata = search().distributions().metadata(
      search().problem(), release(candidate).index, *best_file(candidate, python), pythons.chosen_build(solution));
  std::set<std::string> texts;
  for (const python::Requirement& requirement : metadata.requirements) {
    if (applies(requirement, python, extra) && !omits(candidate, requirement)) {
      texts.insert(python::Requirement{requirement.project(), requirement.extras, requirement.specifiers}.brief());
    }
  }
  return {texts.begin(), texts.end()};
}

void PypiNode::record(std::size_t candidate, const Choices& solution, Draft& draft) {
  if (release(candidate).from_conda) return;
  Interpreters& pythons = search().interpreters();
  const python::IndexFile& file = *best_file(candidate, pythons.chosen(solution));
  lock::Package package = search().distributions().locked(search().problem(), release(candidate).index, file,
                                                          pythons.chosen_build(solution));
  package.depends = requirements(candidate, "", solution);
  if (!package.build_in.empty()) set_build_variables(search(), solution, package, draft);
  if (file.yanked) draft.warnings.push_back(fmt::format("{} was yanked from {}", file.file, package.source));
  draft.target.needs.add({.glibc = python::glibc_needed(file.parsed.tags)});
  draft.target.packages.push_back(std::move(package));
}

}  // namespace gpuenv::resolve
