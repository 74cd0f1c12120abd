#include "gpuenv/nvidia/library_names.hpp"

#include "testing.hpp"

using gpuenv::nvidia::toolkit_stem;

TEST_CASE("NVIDIA's libraries are told by name, however they were renamed", "[nvidia]") {
  CHECK(toolkit_stem("libcublas.so.11.4.1.1043") == "cublas");
  CHECK(toolkit_stem("libcudart-e409450e.so.11.0") == "cudart");
  CHECK(toolkit_stem("libcudart.782fcab0.so.11.0") == "cudart");
  CHECK(toolkit_stem("libnvrtc-builtins.so.11.2") == "nvrtc-builtins");
  CHECK(toolkit_stem("libcudnn_ops_infer.so.8") == "cudnn_ops_infer");
  CHECK(toolkit_stem("cudnn_ops_infer64_8.dll") == "cudnn_ops_infer");
  CHECK(toolkit_stem("nvJitLink_120_0.dll") == "nvJitLink");
  for (const char* other : {"libcurl.so.4", "libcuda.so.1", "libcublas_static.a", "nvcuda.dll", "lib", ""}) {
    CHECK(toolkit_stem(other).empty());
  }
}
