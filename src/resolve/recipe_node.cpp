#include "recipe_node.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "conda_node.hpp"

namespace gpuenv::resolve {

const recipe::Release* RecipeNode::release(std::size_t candidate) const {
  return candidate < recipe_.releases.size() ? &recipe_.releases[candidate] : nullptr;
}

std::string RecipeNode::version(std::size_t candidate) const {
  return release(candidate) != nullptr ? release(candidate)->series.str() : "without a recipe";
}

CandidateSet RecipeNode::overlapping(const python::Range& range) const {
  return where([&](std::size_t i) { return release(i) != nullptr && range.overlaps(release(i)->series); });
}

CandidateSet RecipeNode::unknown_releases() const {
  return where([&](std::size_t i) { return release(i) == nullptr; });
}

std::optional<std::size_t> RecipeNode::covering(const python::Version& version) const {
  for (std::size_t i = 0; i < size(); ++i) {
    if (release(i) == nullptr || version.is_in(release(i)->series)) return i;
  }
  return std::nullopt;
}

int RecipeNode::precedence(const CandidateSet& /*allowed*/) const {
  const Strings& order = recipe::component_names();
  return static_cast<int>(std::find(order.begin(), order.end(), recipe_.name) - order.begin());
}

/// The locked release; else the one that a chosen framework was tested with; else the newest.
std::size_t RecipeNode::choose(const CandidateSet& allowed, const Choices& so_far) {
  std::vector<python::Version> preferred;
  const Strings packages = is_framework() ? recipe_.projects : release(allowed.members().front())->conda;
  for (const std::string& name : packages) {
    const lock::Package* pin = search().problem().pin(!is_framework(), name);
    if (const auto version = python::Version::parse(pin != nullptr ? pin->version : "")) preferred.push_back(*version);
  }
  for (const std::string& name : search().problem().book().framework_names()) {
    const auto* framework = static_cast<const RecipeNode*>(search().find(recipe_key(name)));
    const auto chosen = framework != nullptr ? so_far.of(framework->id) : std::nullopt;
    if (!chosen || framework->release(*chosen) == nullptr) continue;
    const auto& uses = framework->release(*chosen)->uses;
    if (const auto use = uses.find(recipe_.name); use != uses.end() && use->second.tested) {
      preferred.push_back(python::Version::of(*use->second.tested));
    }
  }
  for (const python::Version& version : preferred) {
    if (const auto candidate = covering(version); candidate && allowed.contains(*candidate)) return *candidate;
  }
  return allowed.members().front();
}

void RecipeNode::examine(std::size_t candidate, const Choices& /*so_far*/) {
  if (!examined_.insert(candidate).second) return;
  if (const recipe::Release* known = release(candidate)) {
    state_fit(candidate, *known);
    state_needs(candidate, *known);
    state_packages(candidate, *known);
  } else if (!search().lessons().tolerated_costs.contains(recipe_.name + " unknown")) {
    search().forbid({.subject = this,
                     .versions = only(candidate),
                     .statement = "is not known to fit",
                     .cost = recipe_.name + " unknown"});
  }
}

gpu::Needs RecipeNode::needs(const recipe::Release& release) const {
  const Problem& problem = search().problem();
  return problem.host.cpu_only ? gpu::Needs{} : problem.book().needs(recipe_, release, problem.host.platform);
}

void RecipeNode::state_fit(std::size_t candidate, const recipe::Release& release) {
  const gpu::HostFacts& host = search().problem().host;
  if (!host.cpu_only && !release.platforms.empty() &&
      std::find(release.platforms.begin(), release.platforms.end(), host.platform) == release.platforms.end()) {
    search().forbid({.subject = this,
                     .versions = only(candidate),
                     .statement = "has no GPU build for " + to_string(host.platform),
                     .cause = "platform-unsupported"});
  }
  const gpu::Fit fit = gpu::fit(needs(release), host);
  const std::string cost = fit.verdict == gpu::Verdict::warn ? recipe_.name + " " + fit.cause : "";
  if (fit.verdict == gpu::Verdict::works || search().lessons().tolerated_costs.contains(cost)) return;
  search().forbid(
      {.subject = this, .versions = only(candidate), .statement = fit.problem, .cause = fit.cause, .cost = cost});
}

void RecipeNode::state_needs(std::size_t candidate, const recipe::Release& release) {
  if (release.python) {
    CondaNode& python = conda_node(search(), "python");
    python.be_required({.subject = this,
                        .versions = only(candidate),
                        .statement = "needs Python " + release.python->text,
                        .cause = "python-mismatch"},
                       python.where([&](std::size_t i) {
                         return release.python->contains({.release = python.python_version(i).release});
                       }));
  }
  if (search().problem().host.cpu_only) return;
  for (const auto& [name, use] : release.uses) {
    const RecipeNode& component = recipe_node(search(), name);
    search().require({.subject = this,
                      .versions = only(candidate),
                      .statement = fmt::format("needs {} {}", component.name(), use.loads.text),
                      .cause = name + "-mismatch"},
                     component, component.overlapping(use.loads));
  }
}

/// A component's first package has its version, and so must also meet the manifest's exact wish.
void RecipeNode::state_packages(std::size_t candidate, const recipe::Release& release) {
  const auto& wishes = search().problem().wishes.components;
  const python::Range wished = wishes.contains(recipe_.name) ? wishes.at(recipe_.name).version.range : python::Range{};
  for (const std::string& name : release.conda) {
    CondaNode& package = conda_node(search(), name);
    const bool versioned = name == release.conda.front();
    const CandidateSet wanted = package.where([&](std::size_t i) {
      return !versioned ||
             (package.python_version(i).is_in(release.series) && wished.contains(package.python_version(i)));
    });
    const bool narrower = versioned && wished.text.starts_with(release.series.str() + ".");
    const std::string typed = narrower ? wished.text : "";
    package.be_required({this, only(candidate), "comes from the conda package " + name + (narrower ? " " : "") + typed},
                        wanted, typed);
  }
}

void RecipeNode::record(std::size_t candidate, const Choices& /*solution*/, Draft& draft) {
  const recipe::Release* known = release(candidate);
  const bool cpu_only = search().problem().host.cpu_only;
  lock::Part part{.name = recipe_.name, .module = recipe_.module, .verify = recipe_.built_in ? "" : recipe_.verify};
  for (const std::string& name : is_framework() ? recipe_.projects : known->conda) {
    const lock::Package* package = lock::find_package(draft.target.packages, !is_framework(), name);
    if (package == nullptr) continue;
    if (part.packages.empty()) part.version = package->version;
    part.packages.push_back(name);
  }
  if (part.packages.empty()) return;  // conda installs this framework, with its own dependencies

  for (const recipe::Constraint& constraint : recipe_.constraints) {
    const bool overridden = search().problem().manifest.overrides.contains(constraint.requirement.project());
    if (overridden || !constraint.releases.contains(python::Version::parse(part.version).value())) continue;
    part.constraints.push_back(constraint.requirement.brief() + (constraint.forbidden ? "<0" : ""));
  }
  if (known == nullptr) {
    draft.warnings.push_back(
        fmt::format("there is no recipe for {} {}: it gets only the dependencies that it declares and the 'cuda' and "
                    "'cudnn' that the manifest names, and which "
                    "GPUs it runs on is unknown until it is verified on one",
                    name(), part.version));
  } else if (!cpu_only) {
    part.libraries = known->libraries;
    part.env = recipe_.env;
    draft.target.needs.add(needs(*known));
    if (const gpu::Fit fit = gpu::fit(needs(*known), search().problem().host); fit.verdict == gpu::Verdict::warn) {
      draft.warnings.push_back(fit.library + " " + fit.problem);
    }
  }
  draft.target.stack.push_back(std::move(part));
}

}  // namespace gpuenv::resolve
