#pragma once

#include "gpuenv/workflow/verify.hpp"

namespace gpuenv::workflow {

struct DoctorResult {
  verify::Report report;
  /// A manifest for the environment's frameworks that fits this machine, and keeps as many of their versions as it can.
  /// It is empty if the environment has no framework, or if nothing fits.
  std::string manifest;
};

/// Diagnoses a Python environment. `python` is a program or an environment's directory. If it is empty, the first
/// Python on PATH is taken.
DoctorResult doctor(const std::string& python, const VerifyOptions& options, const recipe::RecipeIndex& recipes,
                    const Settings& settings);

}  // namespace gpuenv::workflow
