#include "locked_packages.hpp"

#include <algorithm>

#include "gpuenv/lock/graph.hpp"
#include "gpuenv/prefix/layout.hpp"
#include "gpuenv/recipe/modules.hpp"
#include "package_modules.hpp"

namespace gpuenv::verify {

logs::Installed describe_packages(const fs::path& root, const lock::Target& target,
                                  const prefix::FileManifest& file_manifest, const recipe::RecipeIndex& recipes) {
  const auto python = prefix::PythonLayout::of(target.packages);
  if (!python) return {};
  const std::string site = python->site_packages + "/";
  std::map<std::string, Strings> files;
  for (auto entry = file_manifest.lower_bound(site); entry != file_manifest.end() && entry->first.starts_with(site);
       ++entry) {
    files[entry->second.owner].push_back(entry->first.substr(site.size()));
  }
  logs::Installed installed{.python = python->minor, .has_manifest = true};
  for (const lock::Package& package : target.packages) {
    installed.packages.push_back({package.name, package.is_conda() ? recipes.pypi_name_of(package.name) : package.name,
                                  package.version, modules_in(root / site, files[package.file])});
  }
  return installed;
}

Strings named_packages(const lock::Target& target, const manifest::Requirements* requirements) {
  Strings names;
  if (requirements != nullptr) {
    for (const manifest::PypiRequirement& each : requirements->pip) names.push_back(each.requirement.project());
    for (const manifest::CondaRequirement& each : requirements->conda) names.push_back(each.spec.name());
  }
  const lock::Graph graph = requirements == nullptr ? lock::graph_of(target) : lock::Graph();
  for (std::size_t i = 0; i < target.packages.size(); ++i) {
    const lock::Package& package = target.packages[i];
    const bool is_root =
        requirements == nullptr && graph.needed_by[i].empty() && !recipe::is_installer_package(package.name) &&
        std::ranges::none_of(target.stack,
                             [&](const lock::Part& part) { return contains(part.packages, package.name); });
    if (is_root || (package.is_python() && package.is_direct())) names.push_back(package.name);
  }
  return names;
}

}  // namespace gpuenv::verify
