// The environments that `run` makes for a script's header and for --with. Each is named after a digest of all that
// decides its content, so that the next run finds it without solving.
#pragma once

#include "gpuenv/workflow/environment.hpp"

namespace gpuenv::workflow {

/// Returns the environment of a manifest that has no lockfile, on this host's GPUs, with a lease for this process.
prefix::Generation environment_of_script(const Value& document, const fs::path& file, const Strings& with,
                                         const Settings& settings, Reporter& reporter);

/// Returns an environment like `base` that has further packages, with a lease for this process. It keeps the versions
/// of `base` where they fit, and names those that had to change.
prefix::Generation environment_with(const FoundEnvironment& base, const Strings& with, const Settings& settings,
                                    Reporter& reporter);

}  // namespace gpuenv::workflow
