// Finds out what this machine has. A broken driver can hang or crash its caller, so the driver is
// only ever loaded in a child process, under a time limit.
#pragma once

#include "gpuenv/base/value.hpp"
#include "gpuenv/nvidia/host.hpp"
#include "gpuenv/os/process.hpp"

namespace gpuenv::nvidia {

struct DetectedHost {
  TargetHost facts;                    // its GPUs are those that CUDA_VISIBLE_DEVICES leaves
  std::optional<NumericVersion> cuda;  // the newest that the driver supports
  bool wsl = false;
  std::string problem;  // with a driver that is installed but does not work
};

/// `child` must print the JSON of `query_driver`.
DetectedHost detect_host(const os::Command& child);
/// Loads the driver into this process.
Value query_driver();

}  // namespace gpuenv::nvidia
