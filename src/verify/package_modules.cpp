#include "package_modules.hpp"

#include <algorithm>
#include <set>

#include "gpuenv/os/files.hpp"
#include "gpuenv/python/name.hpp"
#include "gpuenv/recipe/modules.hpp"

namespace gpuenv::verify {
namespace {

/// A package with more unrelated modules than this is a heap of scripts, which could do anything when imported.
constexpr std::size_t most_modules = 4;

bool is_identifier(std::string_view name) {
  return is_word(name, "_") && !is_digit(name.front());
}

/// Returns the dotted module of a file, such as "a.b.__init__", or an empty string if the file is none.
std::string module_of(std::string_view file) {
  if (!file.ends_with(".py") && !file.ends_with(".so") && !file.ends_with(".pyd")) return {};
  Strings parts = split(file, '/');
  const std::string name = parts.back();
  const auto [stem, rest] = cut(name, ".");
  // A shared library is no module, unless it has Python's tag or lies directly in site-packages.
  const bool is_library = rest == "so" && stem != "__init__" && (parts.size() > 1 || stem.starts_with("lib"));
  if (is_library || (file.ends_with(".py") && rest != "py")) return {};
  parts.back() = stem;
  return std::ranges::all_of(parts, is_identifier) ? join(parts, ".") : "";
}

/// An editable installation has a .pth file that names the project's directory, or else a finder for the names in
/// top_level.txt. The project's loose files are mostly programs, so only one with the package's name counts.
Strings editable_modules(const fs::path& site_packages, const Strings& files) {
  Strings declared;
  std::string project;
  std::vector<fs::path> entries;
  for (const std::string& file : files) {
    if (contains(file, ".dist-info/")) project = cut(file, "-").first;
    if (file.ends_with("/top_level.txt")) declared = words(os::try_read_file(site_packages / file).value_or(""));
    if (!file.ends_with(".pth")) continue;
    for (const std::string& line : split(os::try_read_file(site_packages / file).value_or(""), '\n')) {
      if (!fs::path(line).is_absolute()) continue;
      for (fs::path& entry : os::list_if_readable(trim(line))) entries.push_back(std::move(entry));
    }
  }
  Strings modules;
  for (const std::string& name : declared) {
    if (is_identifier(name) && bare_name(name) == bare_name(project)) modules.push_back(name);
  }
  for (const fs::path& entry : entries) {
    std::error_code ignored;
    const std::string name = entry.stem().string();
    const bool is_package =
        fs::exists(entry / "__init__.py", ignored) && (declared.empty() || contains(declared, name));
    const bool is_namesake = entry.extension() == ".py" && bare_name(name) == bare_name(project);
    if (is_identifier(name) && (is_package || is_namesake) && !contains(modules, name)) modules.push_back(name);
  }
  return modules;
}

/// Lists the modules, or the namespaces around them, that are named after the package.
Strings namesakes(const Strings& modules, const logs::InstalledPackage& package) {
  Strings found;
  for (const std::string& module : modules) {
    std::string outer;
    for (const std::string& part : split(module, '.')) {
      outer += (outer.empty() ? "" : ".") + part;
      const bool matches =
          bare_name(outer) == bare_name(package.name) || bare_name(outer) == bare_name(package.project);
      if (matches && !part.starts_with('_') && !contains(found, outer)) found.push_back(outer);
    }
  }
  return found;
}

Strings listed_for(const Strings& modules, const logs::InstalledPackage& package) {
  Strings found;
  std::ranges::copy_if(modules, std::back_inserter(found),
                       [&](const std::string& module) { return recipe::package_of_module(module) == package.project; });
  return found;
}

}  // namespace

std::string bare_name(std::string_view name) {
  std::string word = lower(name);
  std::erase_if(word, python::is_name_separator);
  return word;
}

Strings modules_in(const fs::path& site_packages, const Strings& files) {
  std::set<std::string> all;
  for (const std::string& file : files) {
    if (std::string module = module_of(file); !module.empty()) all.insert(std::move(module));
  }
  Strings roots;
  for (const std::string& module : all) {
    if (!roots.empty() && recipe::is_within_module(module, roots.back())) continue;
    std::string outer;
    for (const std::string& part : split(module, '.')) {
      outer += (outer.empty() ? "" : ".") + part;
      if (all.contains(outer + ".__init__") && !recipe::is_namespace_module(outer)) break;
    }
    if (!outer.ends_with("__init__")) roots.push_back(outer);
  }
  const bool is_editable = std::ranges::all_of(roots, [](const std::string& root) { return root.starts_with('_'); }) &&
                           std::ranges::any_of(files, [](const std::string& file) { return file.ends_with(".pth"); });
  return is_editable ? editable_modules(site_packages, files) : roots;
}

Strings main_modules(const std::string& name, const logs::Installed& installed) {
  const logs::InstalledPackage* package = installed.find(name);
  if (package == nullptr) return {};
  Strings modules = package->modules;
  for (const logs::InstalledPackage& other : installed.packages) {
    if (package->modules.empty()) modules.insert(modules.end(), other.modules.begin(), other.modules.end());
  }
  if (Strings found = namesakes(modules, *package); !found.empty()) return found;
  if (Strings found = listed_for(modules, *package); !found.empty() || package->modules.empty()) return found;
  std::erase_if(modules, [](const std::string& module) {
    return std::ranges::any_of(split(module, '.'), recipe::is_stray_module) || recipe::is_standard_module(module);
  });
  // A package such as "python-foo" or "foo-headless" has the module "foo".
  Strings related;
  std::ranges::copy_if(modules, std::back_inserter(related), [&](const std::string& module) {
    return contains(bare_name(package->name), bare_name(module));
  });
  if (!related.empty()) return related;
  return modules.size() <= most_modules ? modules : Strings();
}

}  // namespace gpuenv::verify
