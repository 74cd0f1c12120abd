// Helpers that serve to read both pip's settings and conda's.
#pragma once

#include <optional>

#include "gpuenv/fetch/cache.hpp"
#include "gpuenv/os/process.hpp"
#include "gpuenv/registry/source_url.hpp"

namespace gpuenv::registry {

fs::path user_config_directory(const os::Environment& environment);

/// Runs a client that is on PATH, and returns the URL that follows all of `labels` in its output. The answer is cached
/// until the client's program changes.
std::optional<SourceUrl> ask_client(os::Environment environment, const fetch::Cache& cache, const Strings& arguments,
                                    const Strings& labels);

}  // namespace gpuenv::registry
