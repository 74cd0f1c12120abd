#pragma once

#include <functional>

#include "gpuenv/workflow/verify.hpp"

namespace gpuenv::workflow {

struct CreateOptions {
  fs::path file;  // This is a manifest, a lockfile, a pack, or a file that can be imported.
  std::string name;
  std::string target;
  bool locked = false;
  bool frozen = false;
  bool dry_run = false;
  bool no_verify = false;
  bool rebuild = false;
  VerifyOptions verify;
  fs::path prefix;  // If this is set, it is installed into instead of a generation in the home.
  std::optional<prefix::LinkMode> link_mode;  // If this is empty, the settings decide.
  bool compile = false;
  /// With `frozen`, these stand in for the files on disk, which `--fix` and a dry run of `add` have not written.
  std::optional<lock::Lockfile> lockfile;
  std::optional<manifest::Manifest> manifest;
  std::function<bool(const verify::Report&)> accept;  // This is `install::Context::accept`.
  std::string environment = manifest::default_environment;
  bool remembers_target = false;  // Later commands keep to `target`.
  /// This updates the project's environment on the user's behalf, and so keeps its target and the lockfile's machine.
  bool is_update = false;
  bool is_cached = false;  // This is `prefix::Membership::is_cached`.
};

}  // namespace gpuenv::workflow
