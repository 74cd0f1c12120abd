#pragma once

#include "gpuenv/workflow/create.hpp"

namespace gpuenv::workflow {

/// Failure::no_gpu where the options require one.
gpu::DetectedHost detect_as_required(const VerifyOptions& options, const Settings& settings);

/// Names what pip has added to a generation that is about to be replaced.
void warn_of_added(const prefix::Generation& generation, Reporter& reporter);

verify::Report run_checks(const prefix::Generation& generation, const lock::Target& target,
                          const gpu::DetectedHost& host, const VerifyOptions& options, const Settings& settings,
                          Reporter& reporter);

}  // namespace gpuenv::workflow
