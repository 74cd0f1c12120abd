#include "gpuenv/lock/lock.hpp"

#include <algorithm>
#include <array>

#include "gpuenv/fetch/url.hpp"
#include "gpuenv/os/process.hpp"

namespace gpuenv::lock {

std::string to_string(Kind kind) {
  constexpr std::array names{"conda", "wheel", "sdist", "archive", "git", "path"};
  return names.at(static_cast<std::size_t>(kind));
}

std::string to_string(Provider provider) {
  constexpr std::array names{"conda", "wheels", "framework", "archives"};
  return names.at(static_cast<std::size_t>(provider));
}

const Part* Target::part(std::string_view part_name) const {
  const auto found = std::find_if(stack.begin(), stack.end(), [&](const Part& each) { return each.name == part_name; });
  return found == stack.end() ? nullptr : &*found;
}

std::vector<const Package*> Target::packages_of(const Part& of) const {
  std::vector<const Package*> found;
  for (const std::string& each : of.packages) found.push_back(find_package(packages, of.is_conda(), each));
  return found;
}

const Package* find_package(const std::vector<Package>& packages, bool conda, std::string_view name) {
  const auto found = std::find_if(packages.begin(), packages.end(),
                                  [&](const Package& each) { return each.is_conda() == conda && each.name == name; });
  return found == packages.end() ? nullptr : &*found;
}

void sort_packages(std::vector<Package>& packages) {
  std::sort(packages.begin(), packages.end(), [](const Package& a, const Package& b) {
    return a.is_conda() != b.is_conda() ? a.is_conda() : a.name < b.name;
  });
}

std::string location_of(const manifest::DirectWish& wish) {
  return wish.kind == manifest::DirectWish::Kind::url ? fetch::masked(wish.location) : wish.location;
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
