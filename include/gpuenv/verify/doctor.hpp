// The checks of `verify`, for an environment that has no lock: a venv, a conda environment, the system's.
#pragma once

#include "gpuenv/recipe/book.hpp"
#include "gpuenv/verify/verify.hpp"

namespace gpuenv::verify {

struct Patient {
  fs::path python;  // empty: the host alone
  os::Environment environment;
  gpu::DetectedHost host;
  gpu::HostFacts judged;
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
Diagnosis diagnose(const Patient& patient, const recipe::Book& book);

}  // namespace gpuenv::verify
