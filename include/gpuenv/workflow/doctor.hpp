#pragma once

#include "gpuenv/verify/verify.hpp"
#include "gpuenv/workflow/create.hpp"

namespace gpuenv::workflow {

struct DoctorResult {
  verify::Report report;
  /// A manifest for the environment's frameworks that plans on this machine, with as many of their versions
  /// as will. Empty when it has none, or when none plans.
  std::string manifest;
};

/// `python` is a program or an environment's directory; when empty, the first Python on PATH.
DoctorResult doctor(const std::string& python, const VerifyOptions& options, const recipe::RecipeIndex& recipes,
                    const Settings& settings);

}  // namespace gpuenv::workflow
