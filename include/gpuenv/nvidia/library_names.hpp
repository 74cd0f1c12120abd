// Telling NVIDIA's libraries by their file names.
#pragma once

#include <string>
#include <string_view>

namespace gpuenv::nvidia {

/// Whether a file's name is that of a shared library or a Python module on Linux.
bool is_shared_object(std::string_view file_name);

/// Which library of CUDA, cuDNN or NCCL a file is: "cublas" for libcublas.so.11.4.1, for a wheel's
/// libcublas-1a2b3c4d.so.11 and for cublas64_11.dll. Empty for any other file, the driver's included.
std::string toolkit_stem(std::string_view file_name);

/// "cuda", "cudnn" or "nccl".
std::string component_of_stem(std::string_view stem);

}  // namespace gpuenv::nvidia
