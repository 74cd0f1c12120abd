#pragma once

#include "gpuenv/base/reporter.hpp"
#include "gpuenv/nvidia/host.hpp"
#include "gpuenv/workflow/settings.hpp"

namespace gpuenv::workflow {

struct Partition {
  nvidia::TargetHost host;  // This has the oldest driver and glibc of the nodes, and every kind of GPU.
  Strings nodes;            // These nodes answered.
  Strings silent;           // These did not.
};

/// Runs `gpuenv host` on each node of a partition through srun, which also gets `srun_options`.
Partition survey_partition(const std::string& name, const Strings& srun_options, std::uint64_t wait_seconds,
                           const Settings& settings, Reporter& reporter);

/// Adds a target to a manifest, or replaces the one of that name. `description` is the result of `describe_host`.
void save_target(const fs::path& file, const std::string& name, const std::string& description);

}  // namespace gpuenv::workflow
