// Declares the probes that `answer` chooses from. probe.hpp shows what each of them returns.
#pragma once

#include "gpuenv/base/value.hpp"
#include "gpuenv/nvidia/host.hpp"

namespace gpuenv::nvidia::probe {

Value probe_libraries(const Strings& names);
Value probe_nvrtc(const std::string& library, const Strings& capabilities);
/// Runs the test kernel on each GPU. Unless `nvrtc` is empty, it also runs the kernel as that library compiles it.
Value probe_kernel(const std::string& nvrtc);
Value probe_cublas(const std::string& library);
Value probe_cudnn(const std::string& library);
Value probe_nccl(const std::string& library);

struct Compiled {
  std::string target;  // This is like "sm_80" for machine code, and like "compute_80" for PTX.
  std::string image;
};
/// Compiles the CUDA source of the kernel in kernel.ptx, for the newest architecture that both NVRTC and `device`
/// support. Throws if there is none.
Compiled compile_kernel(const std::string& nvrtc, Capability device);

}  // namespace gpuenv::nvidia::probe
