// `doctor` runs the checks of `verify` on an environment that has no lockfile: a venv, a conda environment or the
// system's Python.
#pragma once

#include <chrono>

#include "gpuenv/nvidia/detect.hpp"
#include "gpuenv/recipe/index.hpp"
#include "gpuenv/verify/report.hpp"

namespace gpuenv::verify {

/// This names the Python to examine. The other fields mean the same as in `VerifyInput`.
struct DoctorInput {
  fs::path python;  // If this is empty, only the host is checked.
  os::Environment environment;
  nvidia::HostFacts host;
  nvidia::TargetHost judged;
  Strings probe;
  std::chrono::seconds time_limit;
  Strings skip;
};

struct Diagnosis {
  Report report;
  std::string python;  // This is Python's minor version, and is empty if Python did not start.
  TextMap frameworks;  // This maps a recipe's name to the installed version, without a label such as +cu118.
};

/// Runs the checks, and changes nothing in the environment.
Diagnosis diagnose(const DoctorInput& input, const recipe::RecipeIndex& recipes);

}  // namespace gpuenv::verify
