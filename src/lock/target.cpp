#include "gpuenv/lock/target.hpp"

#include <algorithm>

namespace gpuenv::lock {

Ecosystem Part::ecosystem() const {
  if (is_framework()) return is_conda_build ? Ecosystem::conda : Ecosystem::pypi;
  if (from == recipe::ComponentSource::conda) return Ecosystem::conda;
  return from == recipe::ComponentSource::archives ? Ecosystem::vendor : Ecosystem::pypi;
}

std::string Target::label() const {
  return environment == manifest::default_environment ? name : environment + "/" + name;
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

}  // namespace gpuenv::lock
