// Decides which process downloads what when several need the same files. Each takes the locks that are free and fetches
// those files. It gives up all its locks before it waits for the others, so there can be no deadlock.
#pragma once

#include <vector>

#include "claims.hpp"
#include "gpuenv/base/reporter.hpp"
#include "gpuenv/fetch/fetcher.hpp"
#include "gpuenv/store/artifact.hpp"

namespace gpuenv::store {

/// Does the work of `Store::fetch`.
std::vector<Sha256> fetch_artifacts(const std::vector<Artifact>& artifacts, const fs::path& home, Claims& claims,
                                    fetch::Fetcher& fetcher, Reporter& reporter);

}  // namespace gpuenv::store
