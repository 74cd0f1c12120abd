// Recognises NVIDIA's libraries by their file names, on any platform.
#pragma once

#include <string>
#include <string_view>

namespace gpuenv::nvidia {

/// Tells which library of CUDA, cuDNN or NCCL a file is. The result is "cublas" for libcublas.so.11.4.1, for a wheel's
/// libcublas-1a2b3c4d.so.11 and for cublas64_11.dll. It is empty for any other file, the driver's included.
std::string toolkit_stem(std::string_view file_name);

/// Returns the component that a library with this stem belongs to: "cuda", "cudnn" or "nccl".
std::string component_of_stem(std::string_view stem);

}  // namespace gpuenv::nvidia
