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
  std::map<std::string_view, Strings> files;
  for (std::span rest = file_manifest.under(site); !rest.empty();) {
    const std::string_view path = rest.front().first;
    const std::string_view top = cut(path.substr(site.size()), "/").first;
    const std::span inside = path.size() == site.size() + top.size()
                                 ? rest.first(1)
                                 : file_manifest.under(path.substr(0, site.size() + top.size() + 1));
    // The first file of a regular package stands for the others, which may be thousands.
    const std::string first = std::string(top) + "/__init__.py";
    const prefix::InstalledFile* package =
        recipe::is_namespace_module(top) ? nullptr : file_manifest.find(site + first);
    if (package != nullptr) files[package->owner].push_back(first);
    for (const auto& [each, file] : inside) {
      if (package == nullptr || file.owner != package->owner) files[file.owner].emplace_back(each.substr(site.size()));
    }
    rest = rest.subspan(inside.size());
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
