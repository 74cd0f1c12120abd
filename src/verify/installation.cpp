#include "installation.hpp"

#include <algorithm>

#include "gpuenv/nvidia/library_names.hpp"
#include "gpuenv/os/files.hpp"
#include "gpuenv/prefix/layout.hpp"
#include "gpuenv/python/interpreter.hpp"
#include "gpuenv/recipe/modules.hpp"
#include "package_modules.hpp"

namespace gpuenv::verify {
namespace {

/// Reads a .dist-info or .egg-info directory. It returns nothing for any other path, or if the version is not valid.
std::optional<Distribution> read_distribution(const fs::path& directory) {
  if (directory.extension() != ".dist-info" && directory.extension() != ".egg-info") return std::nullopt;
  auto text = os::try_read_file(directory / "METADATA");
  if (!text) text = os::try_read_file(directory / "PKG-INFO");
  python::Metadata metadata = python::Metadata::parse(text.value_or(""));
  const auto version = python::Version::parse(metadata.version);
  if (!version) return std::nullopt;
  const bool by_conda =
      directory.extension() == ".egg-info" || trim(os::try_read_file(directory / "INSTALLER").value_or("")) == "conda";
  return Distribution{python::normalize_name(metadata.name), *version, std::move(metadata), directory, by_conda};
}

/// Lists a package's shared libraries from its RECORD, or else from the directory of `module`.
std::vector<fs::path> shared_objects(const Distribution& distribution, const std::string& module) {
  const fs::path site = distribution.directory.parent_path();
  std::vector<fs::path> files;
  const auto record = os::try_read_file(distribution.directory / "RECORD");
  for (const python::RecordRow& row : python::parse_record(record.value_or(""))) {
    if (binary::Loader::native().is_shared_library(row.path)) files.push_back((site / row.path).lexically_normal());
  }
  std::error_code problem;
  fs::recursive_directory_iterator entry;
  if (!record && !module.empty()) entry = fs::recursive_directory_iterator(site / module, problem);
  for (; !problem && entry != fs::recursive_directory_iterator(); entry.increment(problem)) {
    if (binary::Loader::native().is_shared_library(entry->path().filename().native())) files.push_back(entry->path());
  }
  std::erase_if(files, [&](const fs::path& file) { return !fs::is_regular_file(file, problem); });
  return files;
}

/// Lists a package's files from its RECORD. Without one, it lists what the names in top_level.txt would begin with.
Strings files_of(const Distribution& distribution) {
  Strings files;
  const auto record = os::try_read_file(distribution.directory / "RECORD");
  for (python::RecordRow& row : python::parse_record(record.value_or(""))) files.push_back(std::move(row.path));
  if (record) return files;
  for (const std::string& name : words(os::try_read_file(distribution.directory / "top_level.txt").value_or(""))) {
    for (const std::string& file : {name + "/__init__.py", name + ".py"}) {
      std::error_code ignored;
      if (fs::exists(distribution.directory.parent_path() / file, ignored)) files.push_back(file);
    }
  }
  return files;
}

void find_frameworks(const recipe::RecipeIndex& recipes, Installation& installation) {
  for (const std::string& name : recipes.framework_names()) {
    InstalledFramework framework{&recipes.recipe(name)};
    // The most specific name comes first, such as tensorflow-gpu, and those of CPU builds come last.
    Strings projects = framework.recipe->projects;
    std::reverse(projects.begin(), projects.end());
    for (const recipe::Release& build : framework.recipe->releases) {
      std::copy_if(build.projects.begin(), build.projects.end(), std::back_inserter(projects),
                   [&](const std::string& project) { return !contains(projects, project); });
    }
    for (const std::string& project : projects) {
      const auto found = installation.distributions.find(project);
      if (found != installation.distributions.end()) framework.distributions.push_back(&found->second);
    }
    if (!framework.distributions.empty()) installation.frameworks.push_back(std::move(framework));
  }
}

/// Sorts the installed shared libraries into NVIDIA's and the rest. In a conda environment, it also looks for NVIDIA's
/// in the lib directory.
void find_binaries(const Context& context, Installation& installation) {
  for (const auto& [project, distribution] : installation.distributions) {
    const recipe::Recipe* recipe = installation.framework_of(project);
    const bool is_main = recipe != nullptr && contains(recipe->projects, project);
    for (const fs::path& file : shared_objects(distribution, is_main ? recipe->module : "")) {
      if (!nvidia::toolkit_stem(file.filename().native()).empty()) {
        installation.toolkit.emplace(file.filename().string(), file);
      } else {
        installation.binaries.push_back(read_binary(file, project, recipe != nullptr ? recipe->name : ""));
      }
    }
  }
  if (!fs::exists(context.root / "conda-meta")) return;
  for (const fs::path& file : os::list_if_readable(context.root / prefix::Layout::native().lib)) {
    if (nvidia::toolkit_stem(file.filename().native()).empty() || !fs::exists(file)) continue;
    installation.toolkit.emplace(file.filename().string(), file);
  }
}

}  // namespace

Framework InstalledFramework::described() const {
  return {recipe->name, main().version.str(), recipe->module, recipe->verify};
}

bool InstalledFramework::failed_with(Cause cause) const {
  return !import.check.findings.empty() && import.check.findings.front().cause == cause;
}

std::optional<NumericVersion> InstalledFramework::cuda() const {
  const auto known = build != nullptr && !(import.cuda && import.cuda->size() > 1) ? build->built_with : import.cuda;
  return known ? std::optional(NumericVersion::of(known->part(0), known->part(1))) : std::nullopt;
}

const recipe::Recipe* Installation::framework_of(const std::string& project) const {
  for (const InstalledFramework& framework : frameworks) {
    const auto& builds = framework.recipe->releases;
    if (is_plugin(project, framework.recipe->name) ||
        std::any_of(builds.begin(), builds.end(), [&](const recipe::Release& build) {
          return contains(build.projects, project) || build.companions.contains(project);
        })) {
      return framework.recipe;
    }
  }
  return nullptr;
}

Installation read_installation(const Context& context, const Value& survey) {
  Installation installation{survey.required("version").parsed<python::Version>("a version")};
  for (const std::string& site : survey["path"].texts()) {
    for (const fs::path& directory : os::list_if_readable(site)) {
      if (auto distribution = read_distribution(directory)) {
        installation.distributions.try_emplace(distribution->project, *distribution);
      }
    }
  }
  find_frameworks(context.recipes, installation);
  find_binaries(context, installation);
  return installation;
}

logs::Installed describe_packages(const Installation& installation) {
  logs::Installed installed{NumericVersion::of(installation.python.part(0), installation.python.part(1)).str()};
  for (const auto& [project, distribution] : installation.distributions) {
    installed.packages.push_back({project, project, distribution.version.str(),
                                  modules_in(distribution.directory.parent_path(), files_of(distribution))});
  }
  return installed;
}

Strings requested_packages(const Installation& installation, Platform platform) {
  const auto markers = python::Interpreter{installation.python, false, platform}.markers();
  std::set<std::string> required;
  for (const auto& [project, distribution] : installation.distributions) {
    for (const python::Requirement& requirement : distribution.metadata.requirements) {
      if (!requirement.marker || requirement.marker->evaluate(markers)) required.insert(requirement.project());
    }
  }
  Strings names;
  for (const auto& [project, distribution] : installation.distributions) {
    // uv and conda mark every package as requested.
    const bool is_requested = os::try_read_file(distribution.directory / "REQUESTED") &&
                              trim(os::try_read_file(distribution.directory / "INSTALLER").value_or("pip")) == "pip";
    if ((is_requested || !required.contains(project)) && !recipe::is_installer_package(project)) {
      names.push_back(project);
    }
  }
  return names;
}

}  // namespace gpuenv::verify
