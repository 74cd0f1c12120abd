#pragma once

#include "gpuenv/install/execute.hpp"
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
  /// With `frozen`, this stands in for the lockfile on disk, which a dry run of `add` has not written.
  std::optional<lock::Lockfile> lockfile;
};

/// Locks if needed, chooses the target that fits this host, and installs it.
install::Outcome create(const CreateOptions& options, const Settings& settings, Reporter& reporter);

}  // namespace gpuenv::workflow
