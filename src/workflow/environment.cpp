#include "gpuenv/workflow/environment.hpp"

#include <fmt/core.h>

#include <map>

#include "gpuenv/activate/activate.hpp"
#include "gpuenv/prefix/environments.hpp"
#include "gpuenv/prefix/installation.hpp"
#include "gpuenv/workflow/project.hpp"

namespace gpuenv::workflow {
namespace {

/// Finds the nearest directory, from here upwards, from whose files environments were made. Returns the name of its
/// environment, or an empty string if there are several or none.
std::string made_near_here(const prefix::Environments& environments) {
  std::map<fs::path, Strings> by_directory;
  for (const std::string& name : environments.names()) {
    if (const auto generation = environments.find(name)) {
      by_directory[fs::path(generation->owner).parent_path()].push_back(name);
    }
  }
  for (fs::path directory = fs::current_path(); directory.has_relative_path(); directory = directory.parent_path()) {
    if (by_directory.contains(directory)) {
      return by_directory[directory].size() == 1 ? by_directory[directory].front() : "";
    }
  }
  return "";
}

}  // namespace

std::string environment_name(const std::string& given, const fs::path& file) {
  if (manifest::is_valid_name(given)) return given;
  if (!given.empty()) throw Error(Failure::input, "'" + given + "' is not a valid name").with_hint(manifest::name_rule);
  std::string name = fs::weakly_canonical(fs::absolute(file)).parent_path().filename().string();
  for (char& c : name) c = is_word({&c, 1}, "._") ? c : '-';
  name.erase(0, name.find_first_not_of("._-"));
  if (!manifest::is_valid_name(name)) {
    throw Error(Failure::input, "the directory's name is not a valid environment name")
        .at({file.string()})
        .with_hint("add a 'name:' line");
  }
  return name;
}

void require_owner(const prefix::Generation& generation, const fs::path& file) {
  if (generation.is_owned_by(fs::weakly_canonical(fs::absolute(file)))) return;
  throw Error(Failure::input, fmt::format("the environment '{}' belongs to {}", generation.name, generation.owner))
      .with_hint(fmt::format("give this project another 'name:', or take the name over with 'gpuenv create -n {}'",
                             generation.name));
}

prefix::Generation named_environment(std::string name, const Settings& settings) {
  const prefix::Environments environments(settings.home);
  if (const auto file = name.empty() ? local_manifest() : std::nullopt) {
    prefix::Generation generation = environments.current(environment_name(manifest::read_manifest(*file).name, *file));
    require_owner(generation, *file);
    return generation;
  }
  if (name.empty()) name = os::lookup(settings.environment, activate::name_variable);
  if (name.empty()) name = made_near_here(environments);
  if (name.empty()) throw Error(Failure::input, "name an environment").with_hint("'gpuenv envs' lists them");
  return environments.current(name);
}

prefix::Generation held_environment(const std::string& name, const Settings& settings, Reporter& reporter,
                                    const os::ProcessId& holder) {
  while (true) {
    prefix::Generation generation = named_environment(name, settings);
    if (!prefix::hold(generation, holder)) continue;
    if (const auto installation = prefix::read_installation(generation.prefix);
        installation.has_moved_to(generation.prefix)) {
      reporter.warn(generation.name + " was installed at " + installation.location.string() +
                    ", and its scripts still name that path; 'gpuenv create' rebuilds it here");
    }
    return generation;
  }
}

}  // namespace gpuenv::workflow
