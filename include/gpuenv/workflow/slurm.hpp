#pragma once

#include "gpuenv/base/reporter.hpp"
#include "gpuenv/workflow/settings.hpp"

namespace gpuenv::workflow {

struct Partition {
  nvidia::TargetHost host;  // the oldest driver and glibc, and every kind of GPU
  Strings nodes;            // that answered
  Strings silent;
};

/// Runs `gpuenv host` on each node through srun, which also gets `srun_options`.
Partition survey_partition(const std::string& name, const Strings& srun_options, std::uint64_t wait_seconds,
                           const Settings& settings, Reporter& reporter);

}  // namespace gpuenv::workflow
