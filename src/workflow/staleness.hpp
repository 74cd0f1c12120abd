// Decides whether a lockfile still belongs to its manifest.
#pragma once

#include "gpuenv/lock/lockfile.hpp"

namespace gpuenv::workflow {

/// Tells whether the lockfile's fingerprint is one that this or an earlier release gives the manifest.
bool is_lock_of(const lock::Lockfile& lock, const manifest::Manifest& manifest);

/// Says why the manifest has to be solved again, in words that follow "the lockfile is stale: ". The result is empty
/// for a fresh lockfile.
std::string reason_for_staleness(const lock::Lockfile& lock, const fs::path& file, const manifest::Manifest& manifest);

}  // namespace gpuenv::workflow
