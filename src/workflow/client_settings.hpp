// What the user has already told pip and conda, and what those programs use by default.
#pragma once

#include "gpuenv/workflow/sources.hpp"

namespace gpuenv::workflow {

std::optional<Address> pip_setting(const os::Environment& environment);
std::optional<Address> conda_setting(const os::Environment& environment, const std::string& channel);

/// These run a client that is on PATH, once for each version of its program.
std::optional<Address> pip_default(const os::Environment& environment, const fetch::Cache& cache);
std::optional<Address> conda_default(const os::Environment& environment, const fetch::Cache& cache,
                                     const std::string& channel);

}  // namespace gpuenv::workflow
