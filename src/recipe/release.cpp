#include "gpuenv/recipe/release.hpp"

#include <algorithm>

namespace gpuenv::recipe {

bool Release::is_for(Platform platform) const {
  return platforms.empty() || std::find(platforms.begin(), platforms.end(), platform) != platforms.end();
}

std::optional<ComponentSource> Release::component_source_on(Platform platform) const {
  return std::find(bundled_on.begin(), bundled_on.end(), platform) != bundled_on.end() ? ComponentSource::bundled
                                                                                       : component_source;
}

std::string Release::wheel(const std::string& short_name) const {
  return python::normalize_name(replace_all(wheel_name, "{}", short_name));
}

}  // namespace gpuenv::recipe
