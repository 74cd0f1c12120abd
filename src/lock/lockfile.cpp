#include "gpuenv/lock/lockfile.hpp"

#include <algorithm>

#include "gpuenv/fetch/url.hpp"
#include "gpuenv/os/process.hpp"

namespace gpuenv::lock {

Ecosystem Part::ecosystem() const {
  if (is_framework()) return Ecosystem::pypi;
  if (from == recipe::ComponentSource::conda) return Ecosystem::conda;
  return from == recipe::ComponentSource::archives ? Ecosystem::vendor : Ecosystem::pypi;
}

const Part* Target::part(std::string_view part_name) const {
  const auto found = std::find_if(stack.begin(), stack.end(), [&](const Part& each) { return each.name == part_name; });
  return found == stack.end() ? nullptr : &*found;
}

std::vector<const Package*> Target::packages_of(const Part& of) const {
  std::vector<const Package*> found;
  for (const std::string& each : of.packages) found.push_back(find_package(packages, of.ecosystem(), each));
  return found;
}

std::string location_of(const manifest::DirectRequirement& requested) {
  return requested.kind == manifest::DirectRequirement::Kind::url ? fetch::masked(requested.location)
                                                                  : requested.location;
}

fs::path local_location(const std::string& location, const fs::path& beside) {
  const fs::path home = os::lookup(os::current_environment(), "HOME");
  return fs::weakly_canonical(location.starts_with("~/") ? home / location.substr(2)
                                                         : fs::absolute(beside).parent_path() / location);
}

fs::path path_beside(const fs::path& manifest) {
  return fs::path(manifest).replace_extension(".lock");
}

}  // namespace gpuenv::lock
