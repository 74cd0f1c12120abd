#include "problem.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace gpuenv::resolve {
namespace {

constexpr const char* default_channel = "conda-forge";

/// The order of a manifest's lists means nothing, so it must not reach the search.
manifest::Wishes in_fixed_order(manifest::Wishes wishes) {
  std::stable_sort(wishes.frameworks.begin(), wishes.frameworks.end(),
                   [](const auto& a, const auto& b) { return a.project < b.project; });
  std::stable_sort(wishes.pip.begin(), wishes.pip.end(),
                   [](const auto& a, const auto& b) { return a.requirement.project() < b.requirement.project(); });
  std::stable_sort(wishes.conda.begin(), wishes.conda.end(),
                   [](const auto& a, const auto& b) { return a.spec.name() < b.spec.name(); });
  std::stable_sort(wishes.direct.begin(), wishes.direct.end(),
                   [](const auto& a, const auto& b) { return a.location < b.location; });
  return wishes;
}

}  // namespace

Problem problem_of(const manifest::Manifest& manifest, const manifest::Target& target) {
  std::string title = manifest.name.empty() ? "the environment" : fmt::format("environment '{}'", manifest.name);
  if (!manifest.targets.empty() && !target.name.empty()) title += fmt::format(" for target '{}'", target.name);
  Problem problem{manifest, title, in_fixed_order(target.wishes), target.host};
  problem.asked_first = {manifest.indexes.begin(), manifest.indexes.end() - 1};
  for (const manifest::PipWish& wish : target.wishes.pip) {
    if (!wish.source.empty()) problem.indexes.emplace(wish.requirement.project(), wish.source);
  }
  return problem;
}

std::string Problem::index_of(const std::string& project) const {
  if (const auto named = indexes.find(project); named != indexes.end()) return named->second;
  const recipe::Recipe* framework = book().framework(project);
  return replacing_pypi(framework != nullptr && contains(framework->projects, project) ? framework->source : "pypi");
}

bool Problem::is_private(const std::string& index) const {
  return manifest.sources.contains(index) && !contains(manifest::standard_sources(), index) &&
         !contains(manifest.indexes, index);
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

}  // namespace gpuenv::resolve
