#include "gpuenv/logs/installed.hpp"

#include "gpuenv/recipe/modules.hpp"

namespace gpuenv::logs {

const InstalledPackage* Installed::find(std::string_view name) const {
  const InstalledPackage* found = nullptr;
  for (const InstalledPackage& package : packages) {
    // Of a conda metapackage and the package that has its files, the latter counts.
    if ((package.name == name || package.project == name) && (found == nullptr || found->modules.empty())) {
      found = &package;
    }
  }
  return found;
}

std::string Installed::owner_of_module(std::string_view module) const {
  if (!is_known()) {
    if (std::string package = recipe::package_of_module(module); !package.empty()) return package;
    return recipe::is_standard_module(module) ? "" : std::string(cut(module, ".").first);
  }
  std::string owner;
  std::size_t longest = 0;
  for (const InstalledPackage& package : packages) {
    for (const std::string& own : package.modules) {
      if (own.size() <= longest || !recipe::is_within_module(module, own)) continue;
      owner = package.name;
      longest = own.size();
    }
  }
  return owner;
}

std::string Installed::owner_of_file(std::string_view path) const {
  constexpr std::string_view directory = "-packages/";
  const std::string portable = replace_all(path, "\\", "/");
  const std::size_t at = portable.rfind(directory);
  if (at == std::string::npos) return {};
  Strings parts = split(std::string_view(portable).substr(at + directory.size()), '/');
  parts.back() = std::string(cut(parts.back(), ".").first);
  return owner_of_module(join(parts, "."));
}

std::string Installed::title_of(const std::string& name) const {
  if (name == "python") return is_known() ? "Python " + python : "this Python";
  const InstalledPackage* package = find(name);
  return package != nullptr ? name + " " + package->version : name;
}

}  // namespace gpuenv::logs
