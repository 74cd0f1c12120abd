// Warns about a lockfile that is used as it is, without being solved again.
#pragma once

#include "gpuenv/base/reporter.hpp"
#include "gpuenv/lock/consistency.hpp"

namespace gpuenv::workflow {

/// Warns of `inconsistencies`, of tokens that an earlier release wrote into the lockfile, and of indexes that such a
/// release did not ask. `manifest` is the one that the lockfile was solved for, or null.
void warn_of_inconsistencies(const lock::Lockfile& lock, const fs::path& file,
                             const lock::Inconsistencies& inconsistencies, const manifest::Manifest* manifest,
                             Reporter& reporter);
/// Finds the lockfile's inconsistencies, and then gives the warnings of the other overload. The manifest may be
/// missing, or may have changed since it was locked.
void warn_of_inconsistencies(const lock::Lockfile& lock, const fs::path& file,
                             const std::optional<manifest::Manifest>& manifest, Reporter& reporter);

}  // namespace gpuenv::workflow
