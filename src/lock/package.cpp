#include "gpuenv/lock/package.hpp"

#include <algorithm>
#include <array>

#include "gpuenv/base/overloaded.hpp"

namespace gpuenv::lock {

std::string to_string(Kind kind) {
  constexpr std::array names{"conda", "wheel", "sdist", "archive", "git", "path"};
  return names.at(static_cast<std::size_t>(kind));
}

IndexOrigin IndexOrigin::of(std::string_view index) {
  const auto [name, below] = cut(index, "/");
  return {std::string(name), std::string(below)};
}

Ecosystem Package::ecosystem() const {
  if (from<CondaOrigin>() != nullptr) return Ecosystem::conda;
  return from<VendorOrigin>() != nullptr || from<LocalArchiveOrigin>() != nullptr ? Ecosystem::vendor : Ecosystem::pypi;
}

Kind Package::kind() const {
  if (!is_python()) return is_conda() ? Kind::conda : Kind::archive;
  if (from<GitOrigin>() != nullptr) return Kind::git;
  if (from<DirectoryOrigin>() != nullptr) return Kind::path;
  return file.ends_with(".whl") ? Kind::wheel : Kind::sdist;
}

bool Package::is_editable() const {
  const auto* directory = from<DirectoryOrigin>();
  return directory != nullptr && directory->editable;
}

std::string Package::source() const {
  return std::visit(
      Overloaded{
          [](const CondaOrigin& each) { return each.channel; }, [](const IndexOrigin& each) { return each.source; },
          [](const VendorOrigin& each) { return each.source; }, [](const UrlOrigin&) { return std::string("url"); },
          [](const GitOrigin&) { return std::string("git"); }, [](const FileOrigin&) { return std::string("file"); },
          [](const LocalArchiveOrigin&) { return std::string("file"); },
          [](const DirectoryOrigin&) { return std::string("path"); }},
      origin);
}

std::string Package::source_path() const {
  if (const auto* index = from<IndexOrigin>()) return index->index();
  const auto* vendor = from<VendorOrigin>();
  return vendor != nullptr && !vendor->directory.empty() ? vendor->source + "/" + vendor->directory : source();
}

std::string Package::location() const {
  return std::visit(
      Overloaded{[](const UrlOrigin& each) { return each.url; }, [](const GitOrigin& each) { return each.url; },
                 [](const FileOrigin& each) { return each.path; },
                 [](const DirectoryOrigin& each) { return each.path; },
                 [](const LocalArchiveOrigin& each) { return each.path; },
                 [](const auto& /*on_a_source*/) { return std::string(); }},
      origin);
}

const Sha256& Package::entry() const {
  const auto* directory = from<DirectoryOrigin>();
  return directory != nullptr && directory->content ? *directory->content : sha256;
}

const Package* find_package(const std::vector<Package>& packages, Ecosystem ecosystem, std::string_view name) {
  const auto found = std::find_if(packages.begin(), packages.end(), [&](const Package& each) {
    return each.name == name && each.ecosystem() == ecosystem;
  });
  return found == packages.end() ? nullptr : &*found;
}

void sort_packages(std::vector<Package>& packages) {
  std::sort(packages.begin(), packages.end(), [](const Package& a, const Package& b) {
    if (a.is_conda() != b.is_conda()) return a.is_conda();
    return a.name != b.name ? a.name < b.name : a.ecosystem() < b.ecosystem();
  });
}

}  // namespace gpuenv::lock
