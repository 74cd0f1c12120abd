#include "gpuenv/nvidia/cuda_home.hpp"

#include "testing.hpp"

using namespace gpuenv;

TEST_CASE("without the full toolkit, CUDA_HOME has only what frameworks use at run time", "[nvidia]") {
  const nvidia::CudaHomeLayout& layout = nvidia::CudaHomeLayout::of(Platform::linux_64);
  for (const char* path : {"lib64/libcublas.so.12", "include/cuda.h", "nvvm/libdevice/libdevice.10.bc", "bin/ptxas"}) {
    CHECK(layout.is_needed_at_run_time(path));
  }
  for (const char* path : {"lib64/stubs/libcuda.so", "lib64/libcudart_static.a", "bin/nvcc", "includes/a.h", ""}) {
    CHECK_FALSE(layout.is_needed_at_run_time(path));
  }
}
