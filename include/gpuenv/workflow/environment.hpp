// Works out which environment a command is about.
#pragma once

#include "gpuenv/base/reporter.hpp"
#include "gpuenv/manifest/run_settings.hpp"
#include "gpuenv/os/process_id.hpp"
#include "gpuenv/prefix/generation.hpp"
#include "gpuenv/workflow/settings.hpp"

namespace gpuenv::workflow {

/// What the command line says about it. docs/commands.md has the rules for what it leaves out.
struct EnvironmentChoice {
  std::string name;         // This is the name of an installed environment.
  std::string environment;  // This is one of the manifest's `environments`.
  bool is_exact = false;    // `name` keeps its meaning even inside a clone that has an environment of its own.
};

/// A manifest, as far as running programs needs it.
struct Project {
  fs::path file;
  manifest::RunSettings settings;
};

struct FoundEnvironment {
  /// This is the project of the working directory, or else the manifest that the environment was made from.
  std::optional<Project> project;
  bool is_local = false;  // It is the former.
  std::string environment;
  std::optional<prefix::Generation>
      generation;         // This is empty only for a project's environment that is not installed.
  bool is_exact = false;  // This is `EnvironmentChoice::is_exact`.

  /// Returns the file that the generation ought to match.
  [[nodiscard]] fs::path owner() const { return is_local ? project.value().file : fs::path(generation.value().owner); }
};

/// Returns the project of the working directory if that has the generation's name, and is not the one that made it.
std::optional<Project> clone_without_environment(const prefix::Generation& generation);

/// Tells whether a command that is given no environment is about the project that the working directory lies in.
bool means_local_project(const EnvironmentChoice& choice, const Settings& settings);

FoundEnvironment find_environment(const EnvironmentChoice& choice, const Settings& settings);
/// Does the same, but throws Failure::input if the environment is not installed, and takes a lease on its generation
/// for `holder`, so that `gc` keeps that.
FoundEnvironment hold_environment(const EnvironmentChoice& choice, const Settings& settings, Reporter& reporter,
                                  const os::ProcessId& holder = os::ProcessId::self());
/// Takes the lease on an environment that has been found. Returns false if its generation has been removed since.
bool hold_found(const FoundEnvironment& found, const Settings& settings, Reporter& reporter,
                const os::ProcessId& holder);

/// Returns the current generation, and throws Failure::input if there is none.
prefix::Generation installed_generation(const FoundEnvironment& found, const Settings& settings);
prefix::Generation named_environment(const EnvironmentChoice& choice, const Settings& settings);

}  // namespace gpuenv::workflow
