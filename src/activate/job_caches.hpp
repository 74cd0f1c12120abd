#pragma once

#include "gpuenv/os/process.hpp"

namespace gpuenv::activate {

/// Inside a Slurm job, points the variables of recipes/internal/job-caches.yaml at the node's own disk. A variable that
/// is already set keeps its value.
void add_job_caches(os::Environment& environment);

}  // namespace gpuenv::activate
