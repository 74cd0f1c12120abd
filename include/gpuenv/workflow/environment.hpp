// Works out which environment a command is about.
#pragma once

#include "gpuenv/base/reporter.hpp"
#include "gpuenv/os/process_id.hpp"
#include "gpuenv/prefix/generation.hpp"
#include "gpuenv/workflow/settings.hpp"

namespace gpuenv::workflow {

/// Returns `given` if it is not empty, and otherwise a name made from that of the directory that holds `file`.
std::string environment_name(const std::string& given, const fs::path& file);

/// A name belongs to the project that made the environment. Throws Failure::input unless that is the project of `file`.
void require_owner(const prefix::Generation& generation, const fs::path& file);

/// Returns the current generation of the environment called `name`. If `name` is empty, it takes the environment of the
/// manifest in the working directory, else the active one, else the only one that was made in a directory above.
prefix::Generation named_environment(std::string name, const Settings& settings);
/// Finds a generation as `named_environment` does, and takes a lease on it for `holder`, so that `gc` keeps it.
prefix::Generation held_environment(const std::string& name, const Settings& settings, Reporter& reporter,
                                    const os::ProcessId& holder = os::ProcessId::self());

}  // namespace gpuenv::workflow
