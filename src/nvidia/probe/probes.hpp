// The questions of `answer`, one file each.
#pragma once

#include "gpuenv/base/value.hpp"
#include "gpuenv/nvidia/host.hpp"

namespace gpuenv::nvidia::probe {

Value probe_libraries(const Strings& names);
Value probe_nvrtc(const std::string& library, const Strings& capabilities);
/// `nvrtc` may be empty.
Value probe_kernel(const std::string& nvrtc);
Value probe_cublas(const std::string& library);
Value probe_cudnn(const std::string& library);
Value probe_nccl(const std::string& library);

struct Compiled {
  std::string target;  // "sm_80" for machine code, "compute_80" for PTX
  std::string image;
};
/// The kernel of kernel.ptx, from its CUDA source.
Compiled compile_kernel(const std::string& nvrtc, Capability device);

}  // namespace gpuenv::nvidia::probe
