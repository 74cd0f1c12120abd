#include "gpuenv/interop/project_files.hpp"

#include <algorithm>

#include "gpuenv/interop/import.hpp"
#include "gpuenv/manifest/document.hpp"
#include "gpuenv/manifest/standard_sources.hpp"
#include "gpuenv/os/files.hpp"
#include "import/formats.hpp"
#include "import/install_commands.hpp"
#include "import/project_layout.hpp"

namespace gpuenv::interop {
namespace {

struct Candidate {
  fs::path file;
  std::size_t pins = 0;
};

bool is_candidate(const fs::path& file) {
  std::error_code ignored;
  if (!rank_of(file) || !fs::is_regular_file(file, ignored)) return false;
  if (file.extension() == ".txt" && file.parent_path().filename() == "requirements") return true;
  try {
    return is_importable(file) || manifest::is_pyproject_manifest(file);
  } catch (const Error&) {
    // Any YAML file may be invalid. Only one with the name of an environment file is worth a report.
    return lower(file.filename().string()).starts_with("environment");
  }
}

std::vector<fs::path> candidates_in(const std::vector<fs::path>& directories) {
  std::vector<fs::path> files;
  for (const fs::path& directory : directories) {
    for (const fs::path& file : os::list_if_readable(directory)) {
      if (is_candidate(file)) files.push_back(file.lexically_normal());
    }
  }
  std::ranges::stable_sort(files, {}, rank_of);
  return files;
}

/// Keeps the files that list a package, and records the errors of those that rank above all of them.
std::vector<Candidate> with_packages(const std::vector<fs::path>& files, std::vector<Error>& errors) {
  std::vector<Candidate> kept;
  for (const fs::path& file : files) {
    try {
      const DependencyFile declared = read_dependency_file(file, Edition::current);
      const auto is_package = [](const Value& entry) { return !entry.text().starts_with("python "); };
      if (declared.pip.empty() && std::ranges::none_of(declared.conda, is_package)) continue;
      const auto is_pin = [](const Value& entry) { return contains(cut(entry.text(), ";").first, "=="); };
      kept.push_back({file, static_cast<std::size_t>(std::ranges::count_if(declared.pip, is_pin))});
    } catch (const Error& error) {
      if (kept.empty()) errors.push_back(error.location().file.empty() ? error.at({file.string()}) : error);
    }
  }
  return kept;
}

/// Leaves out whatever the file may take from another place than PyPI, where the same name could be a stranger's.
Strings public_requirements(const fs::path& file) {
  try {
    const DependencyFile declared = read_dependency_file(file, Edition::current);
    const auto is_public = [](const DeclaredIndex& index) { return manifest::is_framework_index(index.url); };
    if (declared.is_lockfile || !std::ranges::all_of(declared.indexes, is_public)) return {};
    Strings texts;
    for (const Value& entry : declared.pip) texts.push_back(entry.text());
    texts.insert(texts.end(), declared.optional.begin(), declared.optional.end());
    return texts;
  } catch (const Error&) {
    return {};
  }
}

}  // namespace

ProjectFiles find_project_files(const fs::path& directory) {
  ProjectFiles found;
  std::vector<Candidate> candidates = with_packages(candidates_in({directory}), found.errors);
  if (candidates.empty()) candidates = with_packages(candidates_in(subdirectories_for_files(directory)), found.errors);
  if (candidates.empty() && !found.errors.empty()) throw Error(found.errors.front());
  if (candidates.empty()) {
    throw Error(Failure::input,
                (directory == "." ? "this directory" : directory.string()) + " has no file of requirements")
        .with_hint("name the file, as in 'gpuenv import envs/train.yml'")
        .with_hint("without one, run 'gpuenv init', and 'gpuenv create --fix' then adds what the code imports");
  }
  // A requirements.txt that pins more than the pyproject.toml beside it is that project's lockfile.
  if (candidates.size() > 1 && candidates[0].file.filename() == "pyproject.toml" &&
      candidates[1].file.filename() == "requirements.txt" && candidates[1].pins > candidates[0].pins) {
    std::swap(candidates[0], candidates[1]);
  }
  found.best = candidates.front().file;
  for (std::size_t i = 1; i < candidates.size(); ++i) found.others.push_back(candidates[i].file.string());
  return found;
}

std::vector<python::Requirement> requirements_in_project(const fs::path& directory) {
  std::vector<fs::path> directories = subdirectories_for_files(directory);
  directories.insert(directories.begin(), directory);
  Strings texts;
  for (const fs::path& file : candidates_in(directories)) {
    std::ranges::move(public_requirements(file), std::back_inserter(texts));
  }
  std::ranges::move(install_command_arguments(directory), std::back_inserter(texts));
  std::vector<python::Requirement> requirements;
  for (const std::string& text : texts) {
    auto requirement = python::Requirement::parse(text);
    if (requirement && requirement->url.empty() && std::ranges::count(requirements, *requirement) == 0) {
      requirements.push_back(std::move(*requirement));
    }
  }
  return requirements;
}

}  // namespace gpuenv::interop
