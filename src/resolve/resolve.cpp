#include "gpuenv/resolve/resolve.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "distributions.hpp"
#include "explain.hpp"
#include "wishes.hpp"

namespace gpuenv::resolve {
namespace {

constexpr const char* default_channel = "conda-forge";

Draft write_down(const Search& search, const Choices& solution) {
  Draft draft;
  // Extras amend their project's entry, and recipes refer to the packages.
  for (const Stage stage :
       {Stage::python, Stage::conda, Stage::pypi, Stage::extra, Stage::framework, Stage::component}) {
    for (const auto& node : search.nodes()) {
      if (const auto candidate = solution.of(node->id); candidate && node->stage() == stage) {
        node->record(*candidate, solution, draft);
      }
    }
  }
  lock::Target& target = draft.target;
  target.host = search.problem().host;
  target.env = search.problem().wishes.env;
  lock::sort_packages(target.packages);
  std::sort(target.stack.begin(), target.stack.end(), [](const lock::Part& a, const lock::Part& b) {
    return a.is_framework() != b.is_framework() ? a.is_framework() : a.name < b.name;
  });
  std::sort(target.needs.code.begin(), target.needs.code.end(),
            [](const gpu::Code& a, const gpu::Code& b) { return a.library < b.library; });
  return draft;
}

/// The order of a manifest's lists means nothing, so it must not reach the search.
manifest::Wishes in_fixed_order(manifest::Wishes wishes) {
  std::stable_sort(wishes.frameworks.begin(), wishes.frameworks.end(),
                   [](const auto& a, const auto& b) { return a.project < b.project; });
  std::stable_sort(wishes.pip.begin(), wishes.pip.end(),
                   [](const auto& a, const auto& b) { return a.requirement.project() < b.requirement.project(); });
  std::stable_sort(wishes.conda.begin(), wishes.conda.end(),
                   [](const auto& a, const auto& b) { return a.spec.name() < b.spec.name(); });
  return wishes;
}

/// The target's own pins come first; then targets share versions where they can.
std::vector<lock::Package> pins_for(const std::string& name, const lock::Lock& so_far, const lock::Lock* previous) {
  std::vector<lock::Package> own;
  std::vector<lock::Package> others;
  for (const lock::Lock* lock : {&so_far, previous}) {
    if (lock == nullptr) continue;
    for (const lock::Target& target : lock->targets) {
      auto& pins = target.name == name ? own : others;
      pins.insert(pins.end(), target.packages.begin(), target.packages.end());
    }
  }
  own.insert(own.end(), others.begin(), others.end());
  return own;
}

}  // namespace

std::string Problem::index_of(const std::string& project) const {
  if (const auto named = indexes.find(project); named != indexes.end()) return named->second;
  const recipe::Recipe* framework = book().framework(project);
  return framework != nullptr && contains(framework->projects, project) ? framework->source : "pypi";
}

Strings Problem::channels_of(const std::string& name) const {
  Strings channels{default_channel};
  for (const manifest::CondaWish& wish : wishes.conda) {
    const std::string channel = wish.spec.field("channel");
    if (channel.empty() || channel == "*") continue;
    if (wish.spec.name() == name) return {channel};
    if (!contains(channels, channel)) channels.push_back(channel);
  }
  return channels;
}

/// PubGrub finds a solution, not the best one. So whatever runs at a cost starts out forbidden, and is
/// let in only where a proof shows that nothing works without it.
lock::Target solve(const Problem& problem, Distributions& distributions) {
  for (Lessons lessons;;) {
    try {
      Search search(problem, lessons, distributions);
      state_wishes(search);
      const solver::Result result = search.run();
      if (result.solution) {
        Draft draft = write_down(search, *result.solution);
        for (const std::string& warning : draft.warnings) distributions.services().reporter.warn(warning);
        return std::move(draft.target);
      }
      std::vector<const Fact*> facts;
      const std::size_t tolerated = lessons.tolerated_costs.size();
      for (const std::size_t reason : result.reasons) {
        facts.push_back(&search.fact(reason));
        if (!facts.back()->cost.empty()) lessons.tolerated_costs.insert(facts.back()->cost);
      }
      if (lessons.tolerated_costs.size() == tolerated) throw refusal(problem, facts);
    } catch (const Restart&) {
      continue;
    }
  }
}

lock::Lock resolve(const manifest::Manifest& manifest, const std::vector<manifest::Target>& targets,
                   const lock::Lock* previous, const Services& services) {
  Distributions distributions(services);
  lock::Lock lock{manifest.name, manifest.fingerprint};
  for (const manifest::Target& target : targets) {
    std::string title = manifest.name.empty() ? "the environment" : fmt::format("environment '{}'", manifest.name);
    if (!manifest.targets.empty()) title += fmt::format(" for target '{}'", target.name);
    Problem problem{manifest, title, in_fixed_order(target.wishes), target.host, pins_for(target.name, lock, previous)};
    for (const manifest::PipWish& wish : target.wishes.pip) {
      if (!wish.source.empty()) problem.indexes.emplace(wish.requirement.project(), wish.source);
    }
    lock.targets.push_back(solve(problem, distributions));
    lock.targets.back().name = target.name;
  }
  return lock;
}

}  // namespace gpuenv::resolve
