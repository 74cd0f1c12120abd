#include "recipe_node.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "builds.hpp"
#include "component_node.hpp"

namespace gpuenv::resolve {

std::string RecipeNode::version(std::size_t candidate) const {
  return is_known(candidate) ? release(candidate).series.str() : "without a recipe";
}

/// Names the builds, unless those of each series are all there.
std::string RecipeNode::qualifier(const CandidateSet& candidates) const {
  std::set<std::string> series;
  std::set<std::string> builds;
  for (const std::size_t i : candidates.members()) {
    series.insert(version(i));
    builds.insert(release(i).build);
  }
  constexpr std::size_t most_named = 3;
  const CandidateSet others =
      where([&](std::size_t i) { return series.contains(version(i)) && !builds.contains(release(i).build); });
  if (others.empty()) return "";
  return builds.size() > most_named ? " (some builds)" : " (" + join({builds.begin(), builds.end()}, ", ") + ")";
}

CandidateSet RecipeNode::overlapping(const python::Range& range) const {
  bool overlaps = false;
  return where([&](std::size_t i) {
    if (!is_known(i)) return false;
    if (i == 0 || release(i).series.str() != release(i - 1).series.str()) overlaps = range.overlaps(release(i).series);
    return overlaps;
  });
}

gpu::Needs RecipeNode::needs(const recipe::Release& release) const {
  const gpu::HostFacts& host = search().problem().host;
  gpu::Needs needs =
      host.cpu_only ? gpu::Needs{} : search().problem().book().needs(recipe_, release, host.driver_platform());
  if (is_linux(host.platform)) needs.glibc = release.glibc;
  return needs;
}

/// The hardware rules out its share before anything is tried, so that a refusal names it first.
void RecipeNode::introduce() {
  const gpu::HostFacts& host = search().problem().host;
  std::map<std::string, std::pair<gpu::Fit, CandidateSet>> misfits;
  for (std::size_t i = 0; i < size(); ++i) {
    gpu::Fit fit = gpu::fit(needs(release(i)), host);
    if (!host.cpu_only && !suits(release(i), host)) {
      fit = {gpu::Verdict::refuse, "platform-unsupported", "", "has no GPU build for " + to_string(host.platform)};
    }
    if (fit.verdict == gpu::Verdict::works) continue;
    misfits.try_emplace(fit.problem, fit, CandidateSet(size())).first->second.second.insert(i);
  }
  for (const auto& [problem, misfit] : misfits) {
    if (misfit.first.verdict == gpu::Verdict::warn) {
      state_cost(misfit.second, problem, misfit.first.cause);
    } else {
      search().forbid({.subject = this, .versions = misfit.second, .statement = problem, .cause = misfit.first.cause});
    }
  }
}

void RecipeNode::state_cost(const CandidateSet& candidates, const std::string& statement, const std::string& cause) {
  costly_ = costly_ | candidates;
  const std::string cost = recipe_.name + " " + cause;
  if (search().lessons().tolerated_costs.contains(cost)) return;
  search().forbid({.subject = this, .versions = candidates, .statement = statement, .cause = cause, .cost = cost});
}

void RecipeNode::state_use(std::size_t candidate, const std::string& component) {
  const Platform platform = search().problem().host.platform;
  // Where a wheel declares the component, its metadata decides, and may ask for a later one than was listed.
  const auto later_too = [&](const recipe::Release& each) {
    return !search().is_planning() && component != "cuda" && each.supply_on(platform) == recipe::Supply::declared;
  };
  const recipe::Use& use = release(candidate).uses.at(component);
  const bool open = later_too(release(candidate));
  if (!is_news(fmt::format("{} {} {} {}", component, use.loads.text, use.optional, open))) return;

  const ComponentNode& other = component_node(search(), component);
  CandidateSet wanted = other.overlapping(use.loads);
  if (open && !wanted.empty()) {
    const Dotted& listed = other.release(wanted.members().front()).series;
    wanted = wanted | other.where([&](std::size_t i) {
      return other.release(i).series > listed && other.release(i).series.part(0) == listed.part(0);
    });
  }
  const CandidateSet alike = where([&](std::size_t i) {
    const auto its = release(i).uses.find(component);
    return its != release(i).uses.end() && its->second.loads.text == use.loads.text &&
           its->second.optional == use.optional && later_too(release(i)) == open;
  });
  search().require({.subject = this,
                    .versions = alike,
                    .statement = fmt::format("needs {} {}", other.name(), use.loads.text),
                    .cause = component + "-mismatch"},
                   other, wanted);
}

Choice RecipeNode::record_fit(std::size_t candidate, Draft& draft) const {
  const gpu::Needs own = needs(release(candidate));
  // In a lock, each file's own tags say which glibc it needs.
  draft.target.needs.add({search().is_planning() ? own.glibc : std::nullopt, own.driver, own.code});
  if (const gpu::Fit fit = gpu::fit(own, search().problem().host); fit.verdict == gpu::Verdict::warn) {
    draft.add_cost(fit.cause, fit.library + " " + fit.problem);
  }
  return {.name = recipe_.name, .title = recipe_.title, .version = release(candidate).series.str()};
}

}  // namespace gpuenv::resolve
