#include "core/request.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace gpuenv::resolve {
namespace {

constexpr const char* default_channel = "conda-forge";

/// The order of a manifest's lists means nothing, so it must not influence the solution.
manifest::Requirements in_fixed_order(manifest::Requirements requirements) {
  std::stable_sort(requirements.frameworks.begin(), requirements.frameworks.end(),
                   [](const auto& a, const auto& b) { return a.project < b.project; });
  std::stable_sort(requirements.pip.begin(), requirements.pip.end(),
                   [](const auto& a, const auto& b) { return a.requirement.project() < b.requirement.project(); });
  std::stable_sort(requirements.conda.begin(), requirements.conda.end(),
                   [](const auto& a, const auto& b) { return a.spec.name() < b.spec.name(); });
  std::stable_sort(requirements.direct.begin(), requirements.direct.end(),
                   [](const auto& a, const auto& b) { return a.location < b.location; });
  return requirements;
}

}  // namespace

ResolveRequest ResolveRequest::of(const manifest::Manifest& manifest, const manifest::Target& target) {
  std::string title = manifest.name.empty() ? "the environment" : fmt::format("environment '{}'", manifest.name);
  if (target.environment != manifest::default_environment) title = fmt::format("environment '{}'", target.environment);
  if (!manifest.targets.empty() && !target.name.empty()) title += fmt::format(" for target '{}'", target.name);
  ResolveRequest request{manifest, title, in_fixed_order(target.requirements), target.host};
  request.asked_first = {manifest.indexes.begin(), manifest.indexes.end() - 1};
  for (const manifest::PypiRequirement& requested : target.requirements.pip) {
    if (!requested.source.empty()) request.indexes.emplace(requested.requirement.project(), requested.source);
  }
  return request;
}

const manifest::ComponentRequirement* ResolveRequest::component(const std::string& name) const {
  const auto found = requirements.components.find(name);
  return found == requirements.components.end() ? nullptr : &found->second;
}

python::Range ResolveRequest::range_of(const std::string& component_name) const {
  const manifest::ComponentRequirement* requested = component(component_name);
  return requested != nullptr ? requested->version.range : python::Range{};
}

std::string ResolveRequest::index_of(const std::string& package) const {
  if (const auto named = indexes.find(package); named != indexes.end()) return named->second;
  const recipe::Recipe* framework = recipes().framework(package);
  return replacing_pypi(framework != nullptr && contains(framework->projects, package) ? framework->source : "pypi");
}

bool ResolveRequest::is_private(const std::string& index) const {
  return manifest.sources.contains(index) && !contains(manifest::standard_sources(), index) &&
         !contains(manifest.indexes, index);
}

Strings ResolveRequest::channels_of(const std::string& package) const {
  Strings channels{default_channel};
  for (const manifest::CondaRequirement& requested : requirements.conda) {
    const std::string channel = requested.spec.field("channel");
    if (channel.empty() || channel == "*") continue;
    if (requested.spec.name() == package) return {channel};
    if (!contains(channels, channel)) channels.push_back(channel);
  }
  return channels;
}

}  // namespace gpuenv::resolve
