// Declares the functions that the probe calls in NVRTC, cuBLAS, cuDNN and NCCL. Each returns a status, which is 0 for
// success. Handles are declared as void* and enumerations as int, so that gpuenv builds without NVIDIA's headers.
// tests/nvidia/declarations_test.cpp checks the declarations against those headers.
#pragma once

#include <cstddef>

// NVRTC has these functions from CUDA 9 on, except for the two that return a CUBIN, which came with 11.1.
#define GPUENV_NVRTC_FUNCTIONS(F)                                                                        \
  F(nvrtcVersion, (int*, int*))                                                                          \
  F(nvrtcCreateProgram, (void**, const char*, const char*, int, const char* const*, const char* const*)) \
  F(nvrtcCompileProgram, (void*, int, const char* const*))                                               \
  F(nvrtcGetProgramLogSize, (void*, std::size_t*))                                                       \
  F(nvrtcGetProgramLog, (void*, char*))                                                                  \
  F(nvrtcGetPTXSize, (void*, std::size_t*))                                                              \
  F(nvrtcGetPTX, (void*, char*))                                                                         \
  F(nvrtcGetCUBINSize, (void*, std::size_t*))                                                            \
  F(nvrtcGetCUBIN, (void*, char*))                                                                       \
  F(nvrtcDestroyProgram, (void**))

#define GPUENV_CUBLAS_FUNCTIONS(F)  \
  F(cublasGetProperty, (int, int*)) \
  F(cublasCreate_v2, (void**))      \
  F(cublasDestroy_v2, (void*))      \
  F(cublasSgemm_v2,                 \
    (void*, int, int, int, int, int, const float*, const float*, int, const float*, int, const float*, float*, int))

// These functions have the same signatures in cuDNN 7, 8 and 9.
#define GPUENV_CUDNN_FUNCTIONS(F)                                                                            \
  F(cudnnCreate, (void**))                                                                                   \
  F(cudnnDestroy, (void*))                                                                                   \
  F(cudnnCreateTensorDescriptor, (void**))                                                                   \
  F(cudnnSetTensor4dDescriptor, (void*, int, int, int, int, int, int))                                       \
  F(cudnnCreateFilterDescriptor, (void**))                                                                   \
  F(cudnnSetFilter4dDescriptor, (void*, int, int, int, int, int, int))                                       \
  F(cudnnCreateConvolutionDescriptor, (void**))                                                              \
  F(cudnnSetConvolution2dDescriptor, (void*, int, int, int, int, int, int, int, int))                        \
  F(cudnnGetConvolutionForwardWorkspaceSize, (void*, void*, void*, void*, void*, int, std::size_t*))         \
  F(cudnnConvolutionForward, (void*, const void*, void*, const void*, void*, const void*, void*, int, void*, \
                              std::size_t, const void*, void*, void*))

#define GPUENV_NCCL_FUNCTIONS(F)                                              \
  F(ncclCommInitAll, (void**, int, const int*))                               \
  F(ncclGroupStart, ())                                                       \
  F(ncclAllReduce, (const void*, void*, std::size_t, int, int, void*, void*)) \
  F(ncclGroupEnd, ())                                                         \
  F(ncclCommDestroy, (void*))

namespace gpuenv::nvidia::probe {

// These are the values of enumerators in NVIDIA's headers.
inline constexpr int nvrtc_invalid_option = 5;
inline constexpr int cublas_no_transpose = 0;
inline constexpr int cudnn_layout_nchw = 0;
inline constexpr int cudnn_float = 0;
inline constexpr int cudnn_cross_correlation = 1;
inline constexpr int cudnn_implicit_precomputed_gemm = 1;
inline constexpr int nccl_float = 7;
inline constexpr int nccl_sum = 0;

}  // namespace gpuenv::nvidia::probe
