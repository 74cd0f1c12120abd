#pragma once

#include "gpuenv/store/store.hpp"

namespace gpuenv::store {

/// Fetches and publishes all of them, starting in the order given, and returns their digests.
std::vector<Sha256> run_pipeline(const std::vector<const Artifact*>& artifacts, const Store& store,
                                 const fs::path& home, fetch::Fetcher& fetcher, Reporter& reporter);

}  // namespace gpuenv::store
