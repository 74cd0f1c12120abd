// The checks of `verify`, for an environment that has no lock: a venv, a conda environment, the system's.
#pragma once

#include "gpuenv/recipe/index.hpp"
#include "gpuenv/verify/verify.hpp"

namespace gpuenv::verify {

struct DoctorInput {
  fs::path python;  // empty: the host alone
  os::Environment environment;
  nvidia::DetectedHost host;
  nvidia::TargetHost judged;
  Strings probe;
  std::chrono::seconds time_limit;
  Strings skip;
};

struct Diagnosis {
  Report report;
  std::string python;  // its minor version; empty when it did not start
  TextMap frameworks;  // by recipe: the installed version, without its build's label
};

/// Changes nothing in the environment.
Diagnosis diagnose(const DoctorInput& input, const recipe::RecipeIndex& recipes);

}  // namespace gpuenv::verify
