// Warnings about a lockfile that is used as it is, without being solved again.
#pragma once

#include "gpuenv/base/reporter.hpp"
#include "gpuenv/lock/faults.hpp"

namespace gpuenv::workflow {

/// Warns of `faults`, of tokens that an earlier release wrote into the lockfile, and of indexes that such a release did
/// not ask. `manifest` is the one that the lockfile was solved for, or null.
void warn_of_faults(const lock::Lockfile& lock, const fs::path& file, const lock::Faults& faults,
                    const manifest::Manifest* manifest, Reporter& reporter);
/// Finds the faults first. The manifest may be missing, or may have changed since it was locked.
void warn_of_faults(const lock::Lockfile& lock, const fs::path& file, const std::optional<manifest::Manifest>& manifest,
                    Reporter& reporter);

}  // namespace gpuenv::workflow
