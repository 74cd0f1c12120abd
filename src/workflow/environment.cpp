#include "gpuenv/workflow/environment.hpp"

#include <map>

#include "gpuenv/activate/activate.hpp"
#include "gpuenv/manifest/document.hpp"
#include "gpuenv/prefix/installation.hpp"
#include "gpuenv/workflow/discovery.hpp"
#include "ownership.hpp"

namespace gpuenv::workflow {
namespace {

Project read_project_at(const fs::path& file) {
  return {file, manifest::read_run_settings(manifest::parse_document(manifest::read_bytes(file), file))};
}

/// An environment works without the file that it was made from, which may be gone, invalid, or no manifest at all.
std::optional<Project> project_of(const prefix::Generation& generation) {
  const fs::path file = generation.owner;
  std::error_code ignored;
  const bool may_be_manifest =
      file.extension() == ".yaml" || file.extension() == ".yml" || manifest::is_pyproject(file);
  if (!may_be_manifest || generation.membership.is_cached || !fs::exists(file, ignored)) return std::nullopt;
  try {
    return read_project_at(file);
  } catch (const Error&) {
    return std::nullopt;
  }
}

/// Finds the nearest directory, from here upwards and short of `limit`, from whose files environments were made.
/// Returns the names of those environments.
Strings made_near_here(const prefix::Environments& environments, const fs::path& limit) {
  std::map<fs::path, Strings> by_directory;
  for (const std::string& name : environments.names()) {
    const auto generation = environments.find(name);
    if (generation && !generation->membership.is_cached) {
      by_directory[fs::path(generation->owner).parent_path()].push_back(name);
    }
  }
  for (fs::path directory = fs::current_path(); directory.has_relative_path() && directory != limit;
       directory = directory.parent_path()) {
    if (by_directory.contains(directory)) return by_directory[directory];
  }
  return {};
}

std::optional<prefix::Generation> active_environment(const Settings& settings) {
  return prefix::Environments(settings.home).find(os::lookup(settings.environment, activate::name_variable));
}

/// Tells whether an environment is one of the project's, or of another clone of it.
bool is_of_project(const prefix::Generation& generation, const Project& project) {
  const std::string& name = generation.membership.project;
  return !name.empty() && (name == project_name(project.settings.name, project.file) ||
                           generation.is_owned_by(fs::weakly_canonical(fs::absolute(project.file))));
}

/// From a subdirectory, scripts rely on the active environment, or on one that was made from a nearer file. So the
/// project above yields to those, unless it asks to be kept in sync.
std::optional<Project> implied_project(const EnvironmentChoice& choice, const Settings& settings) {
  const std::optional<fs::path> file = choice.name.empty() ? local_manifest() : std::nullopt;
  if (!file) return std::nullopt;
  if (!file->has_parent_path() || !choice.environment.empty()) return read_project_at(*file);
  const std::optional<prefix::Generation> active = active_environment(settings);
  if (!active) {
    const prefix::Environments environments(settings.home);
    if (!made_near_here(environments, fs::canonical(file->parent_path())).empty()) return std::nullopt;
    Project project = read_project_at(*file);
    const bool is_installed =
        project.settings.sync ||
        ProjectEnvironment(*file, project.settings.name, manifest::default_environment, settings.home).find();
    // The only environment that was made there may have been given another name.
    if (!is_installed && made_near_here(environments, fs::canonical(file->parent_path()).parent_path()).size() == 1 &&
        project.settings.environments.size() == 1) {
      return std::nullopt;
    }
    return project;
  }
  try {
    Project project = read_project_at(*file);
    if (project.settings.sync || is_of_project(*active, project)) return project;
  } catch (const Error&) {
    if (active->is_owned_by(fs::weakly_canonical(fs::absolute(*file)))) throw;
  }
  return std::nullopt;
}

ProjectEnvironment environment_of(const FoundEnvironment& found, const Settings& settings) {
  const Project& project = found.project.value();
  return {project.file, project.settings.name, found.environment, settings.home};
}

FoundEnvironment find_in_project(Project project, bool is_local, std::string environment, const Settings& settings) {
  if (!contains(project.settings.environments, environment)) {
    throw Error(Failure::input, "the manifest has no environment '" + environment + "'")
        .with_hint(nearest_or_all(environment, project.settings.environments, "environments"));
  }
  FoundEnvironment found{std::move(project), is_local, std::move(environment)};
  found.generation = environment_of(found, settings).find();
  return found;
}

/// Returns the environment of the project that is meant without --env: the active one, or else the default one.
std::string usual_environment(const Project& project, const Settings& settings) {
  const auto active = project.settings.environments.size() > 1 ? active_environment(settings) : std::nullopt;
  const bool counts = active && is_of_project(*active, project) &&
                      contains(project.settings.environments, active->membership.environment);
  return counts ? active->membership.environment : manifest::default_environment;
}

std::string name_without_project(const EnvironmentChoice& choice, const Settings& settings) {
  const prefix::Environments environments(settings.home);
  if (!choice.name.empty()) return choice.is_exact ? choice.name : local_meaning(choice.name, environments);
  if (std::string active = os::lookup(settings.environment, activate::name_variable); !active.empty()) return active;
  Strings near = made_near_here(environments, {});
  if (near.size() > 1) {
    std::erase_if(near, [&](const std::string& name) {
      return environments.current(name).membership.environment != manifest::default_environment;
    });
  }
  if (near.size() != 1) {
    throw Error(Failure::input, "name an environment")
        .with_hint("'gpuenv envs' lists them")
        .with_hint(pyproject_hint());
  }
  return near.front();
}

}  // namespace

std::optional<Project> clone_without_environment(const prefix::Generation& generation) {
  const std::optional<fs::path> file = is_inside_project(generation.owner) ? std::nullopt : local_manifest();
  if (!file || generation.membership.project.empty()) return std::nullopt;
  try {
    Project project = read_project_at(*file);
    if (project_name(project.settings.name, *file) == generation.name) return project;
  } catch (const Error&) {
    // An invalid manifest is no project's clone.
  }
  return std::nullopt;
}

bool means_local_project(const EnvironmentChoice& choice, const Settings& settings) {
  const std::optional<fs::path> file = choice.name.empty() ? local_project() : std::nullopt;
  if (!file || !file->has_parent_path()) return file.has_value();
  return lock::is_lockfile(*file) ? !active_environment(settings) : implied_project(choice, settings).has_value();
}

FoundEnvironment find_environment(const EnvironmentChoice& choice, const Settings& settings) {
  if (std::optional<Project> project = implied_project(choice, settings)) {
    std::string environment = choice.environment.empty() ? usual_environment(*project, settings) : choice.environment;
    return find_in_project(std::move(*project), true, std::move(environment), settings);
  }
  prefix::Generation generation = prefix::Environments(settings.home).current(name_without_project(choice, settings));
  std::optional<Project> project = project_of(generation);
  if (choice.environment.empty() || choice.environment == generation.membership.environment) {
    return {std::move(project), false, generation.membership.environment, generation, choice.is_exact};
  }
  if (!project) throw Error(Failure::input, "--env needs a manifest, and " + generation.name + " has none");
  return find_in_project(std::move(*project), false, choice.environment, settings);
}

prefix::Generation installed_generation(const FoundEnvironment& found, const Settings& settings) {
  if (!found.generation) throw environment_of(found, settings).not_installed();
  return *found.generation;
}

prefix::Generation named_environment(const EnvironmentChoice& choice, const Settings& settings) {
  return installed_generation(find_environment(choice, settings), settings);
}

bool hold_found(const FoundEnvironment& found, const Settings& settings, Reporter& reporter,
                const os::ProcessId& holder) {
  const prefix::Generation generation = installed_generation(found, settings);
  if (!prefix::hold(generation, holder)) return false;
  if (!found.is_local && !found.is_exact && clone_without_environment(generation)) {
    reporter.warn(generation.name + " belongs to " + generation.owner +
                  "; 'gpuenv create' gives this directory one of its own");
  }
  if (const auto installation = prefix::read_installation(generation.prefix);
      installation.has_moved_to(generation.prefix)) {
    reporter.warn(generation.name + " was installed at " + installation.location.string() +
                  ", and its scripts still name that path; 'gpuenv create' rebuilds it here");
  }
  return true;
}

FoundEnvironment hold_environment(const EnvironmentChoice& choice, const Settings& settings, Reporter& reporter,
                                  const os::ProcessId& holder) {
  while (true) {
    FoundEnvironment found = find_environment(choice, settings);
    if (hold_found(found, settings, reporter, holder)) return found;
  }
}

}  // namespace gpuenv::workflow
