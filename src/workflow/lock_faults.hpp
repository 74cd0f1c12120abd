// What gpuenv makes of a lockfile that it did not write just now.
#pragma once

#include "gpuenv/base/reporter.hpp"
#include "gpuenv/lock/faults.hpp"

namespace gpuenv::workflow {

/// Whether the lockfile's fingerprint is one that this or an earlier release gives the manifest.
bool is_lock_of(const lock::Lockfile& lock, const manifest::Manifest& manifest);

/// Why the manifest has to be solved again, to follow "the lockfile is stale: ". Empty when it need not be.
std::string reason_for_staleness(const lock::Lockfile& lock, const fs::path& file, const manifest::Manifest& manifest);

/// For a lockfile that is used as it is. Besides `faults`, it names credentials that an earlier release wrote into it,
/// and indexes that such a release did not ask.
void warn_of_faults(const lock::Lockfile& lock, const fs::path& file, const lock::Faults& faults,
                    const manifest::Manifest* manifest, Reporter& reporter);
/// The same, where the manifest may be missing, or may have changed since.
void warn_of_faults(const lock::Lockfile& lock, const fs::path& file, const std::optional<manifest::Manifest>& manifest,
                    Reporter& reporter);

}  // namespace gpuenv::workflow
