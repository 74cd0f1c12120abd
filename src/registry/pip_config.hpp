// The index that pip would use on this machine.
#pragma once

#include <optional>

#include "gpuenv/fetch/cache.hpp"
#include "gpuenv/os/process.hpp"
#include "gpuenv/registry/source_url.hpp"

namespace gpuenv::registry {

/// Returns the index that the user has set, in PIP_INDEX_URL or a pip.conf.
std::optional<SourceUrl> pip_setting(const os::Environment& environment);
/// Returns the default index of the pip that is on PATH.
std::optional<SourceUrl> pip_default(const os::Environment& environment, const fetch::Cache& cache);

}  // namespace gpuenv::registry
