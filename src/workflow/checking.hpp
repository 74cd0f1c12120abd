#pragma once

#include "gpuenv/workflow/create.hpp"

namespace gpuenv::workflow {

/// Failure::no_gpu where the options require one.
nvidia::DetectedHost detect_as_required(const VerifyOptions& options, const Settings& settings);

/// `recipes` has the GPUs that the options may name.
verify::Report run_checks(const prefix::Generation& generation, const lock::Target& target,
                          const nvidia::DetectedHost& host, const VerifyOptions& options,
                          const recipe::RecipeIndex& recipes, const Settings& settings, Reporter& reporter);

}  // namespace gpuenv::workflow
