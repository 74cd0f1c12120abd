// Decides which environment of the home `create` installs into, and which target it takes.
#pragma once

#include "gpuenv/workflow/create_options.hpp"

namespace gpuenv::workflow {

struct Placement {
  std::string name;
  prefix::Membership membership;
  std::string installed_target;  // This is the target that the environment has now, if it exists.
};

/// `stated_name` is the name that the manifest or the lockfile gives. `is_pack` says that `options.file` is a pack.
Placement place(const CreateOptions& options, const std::string& stated_name, bool is_pack, const fs::path& home);

/// Returns the target that the options name, or else the one that the environment remembers, or else the first that
/// fits. `lockfile` has only the environment to install.
const lock::Target& target_to_install(const lock::Lockfile& lockfile, const Placement& placement,
                                      const CreateOptions& options, const nvidia::TargetHost& machine,
                                      Reporter& reporter);

}  // namespace gpuenv::workflow
