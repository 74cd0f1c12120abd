#pragma once

#include "gpuenv/os/process.hpp"

namespace gpuenv::activate {

/// Inside a Slurm job, puts the caches of just-in-time compilers on the node's own disk, unless they are set.
void add_job_caches(os::Environment& environment);

}  // namespace gpuenv::activate
