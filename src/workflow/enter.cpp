#include "gpuenv/workflow/enter.hpp"

#include "gpuenv/activate/activate.hpp"
#include "gpuenv/os/directory_facts.hpp"
#include "gpuenv/workflow/behind.hpp"
#include "silent_install.hpp"

namespace gpuenv::workflow {
namespace {

/// Says why an environment is not updated although its project asks for that, or returns an empty string.
std::string obstacle_to_sync(const FoundEnvironment& found, const Settings& settings) {
  if (!found.is_local) return "outside its project or with a name";
  // The tasks of a job start at once on many nodes, often without a network, and must all get the same packages.
  if (settings.environment.contains("SLURM_JOB_ID")) return "in a Slurm job";
  const fs::path directory = found.generation ? found.generation->prefix.parent_path() : settings.home / "envs";
  if (!os::is_writable(directory)) return "in a read-only home";
  return found.generation && found.generation->membership.is_rolled_back ? "after a rollback" : "";
}

prefix::Generation synchronize(const FoundEnvironment& found, const std::optional<Lag>& lag, const Settings& settings,
                               Reporter& reporter) {
  const fs::path& file = found.project.value().file;
  reporter.note(lag ? "Updating, since " + lag->problem : "Installing the environment of " + file.string());
  try {
    return install_silently({.file = file,
                             .target = os::lookup(settings.environment, "GPUENV_TARGET"),
                             .environment = found.environment,
                             .is_update = true},
                            settings, reporter);
  } catch (const Error& error) {
    throw error.with_hint(lag && error.failure() != Failure::interrupted ? "--no-sync uses the environment as it is"
                                                                         : "");
  }
}

}  // namespace

FoundEnvironment prepare_environment(FoundEnvironment found, const EnterOptions& options, const Settings& settings,
                                     Reporter& reporter) {
  const bool wants_sync = options.sync.value_or(found.project && found.project->settings.sync);
  const std::optional<Lag> lag = found.generation ? lag_of(*found.generation, found.owner()) : std::nullopt;
  if (lag || !found.generation) {
    const std::string obstacle = wants_sync ? obstacle_to_sync(found, settings) : "";
    const std::string excuse = obstacle.empty() ? "" : "gpuenv does not sync " + obstacle;
    if (wants_sync && obstacle.empty()) {
      found.generation = synchronize(found, lag, settings, reporter);
    } else if (lag) {
      reporter.warn(lag->str() + (excuse.empty() ? "" : " (" + excuse + ")"));
    } else if (!excuse.empty()) {
      reporter.note(excuse);
    }
  }
  if (hold_found(found, settings, reporter, os::ProcessId::self())) return found;
  return hold_environment({options.choice.name, found.environment, options.choice.is_exact}, settings, reporter);
}

os::Environment variables_inside(const prefix::Generation& generation, const std::optional<Project>& project,
                                 const Settings& settings, Reporter& reporter) {
  activate::ProjectVariables own;
  if (project) {
    own = {fs::absolute(project->file).lexically_normal().parent_path(), project->settings.path,
           project->settings.vars};
  }
  return activate::activated(generation, settings.environment, reporter, own);
}

}  // namespace gpuenv::workflow
