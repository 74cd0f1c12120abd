// Selects what `export` and `pack` work on, which is one target of a lockfile.
#pragma once

#include "gpuenv/base/reporter.hpp"
#include "gpuenv/lock/lockfile.hpp"
#include "gpuenv/prefix/generation.hpp"
#include "gpuenv/workflow/settings.hpp"

namespace gpuenv::workflow {

struct Selection {
  fs::path file;       // This is a lockfile, or a manifest, which is locked if needed.
  std::string target;  // If this is empty, the first target is taken.
  bool locked = false;
  // `name` and `owner` are set only if `file` is an environment's own lockfile.
  std::string name;
  fs::path owner;
  std::string environment = manifest::default_environment;

  /// Selects an environment as it is installed.
  static Selection of(const prefix::Generation& generation);
};

/// Throws Failure::input if `output` is the manifest or the lockfile of `selection`, or of the working directory.
void require_other_file(const fs::path& output, const Selection& selection);

struct Selected {
  fs::path project;  // The lockfile's paths are relative to this file.
  std::optional<manifest::Manifest> manifest;
  lock::Lockfile lockfile;  // This has the environment's name, and only the selected target.
  std::string environment;
};

/// Reads the selection. Its target is meant for another machine, so it need not fit this one.
Selected read_selection(const Selection& selection, const Settings& settings, Reporter& reporter);

}  // namespace gpuenv::workflow
