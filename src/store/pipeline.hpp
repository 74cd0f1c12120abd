#pragma once

#include <vector>

#include "claims.hpp"
#include "gpuenv/base/reporter.hpp"
#include "gpuenv/fetch/fetcher.hpp"
#include "gpuenv/store/artifact.hpp"

namespace gpuenv::store {

/// Downloads and publishes the artifacts, starting them in the order given, and returns their digests.
std::vector<Sha256> run_pipeline(const std::vector<const Artifact*>& artifacts, const fs::path& home, Claims& claims,
                                 fetch::Fetcher& fetcher, Reporter& reporter);

}  // namespace gpuenv::store
