// Holds gpuenv's declarations of NVIDIA's functions and constants against the real headers, where there are any.
#include "gpuenv/nvidia/probe/declarations.hpp"

#include "gpuenv/nvidia/driver_api.hpp"
#include "testing.hpp"

#if __has_include(<cuda.h>) && __has_include(<nvrtc.h>) && __has_include(<cublas_v2.h>) && \
    __has_include(<cudnn.h>) && __has_include(<nccl.h>)
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"  // cuDNN 9 keeps the functions of 7 and 8
#include <cublas_v2.h>
#include <cuda.h>
#include <cudnn.h>
#include <nccl.h>
#include <nvrtc.h>

#include <type_traits>

namespace {

/// What a type is to the calling convention: enumerations are int, and handles are void*.
template <class T>
struct Passed {
  using type = std::conditional_t<std::is_enum_v<T>, int, std::conditional_t<std::is_class_v<T>, void, T>>;
};
template <class T>
struct Passed<T*> {
  using type = typename Passed<T>::type*;
};
template <class Result, class... Parameters>
struct Passed<Result(Parameters...)> {
  using type = typename Passed<Result>::type(typename Passed<Parameters>::type...);
};

}  // namespace

// NOLINTBEGIN(bugprone-macro-parentheses): the second argument is a parameter list
#define CHECK_DECLARATION(name, parameters) \
  STATIC_REQUIRE(std::is_same_v<Passed<decltype(::name)>::type, int parameters>);
// NOLINTEND(bugprone-macro-parentheses)

TEST_CASE("the driver API's declarations are those of cuda.h", "[cuda-headers]") {
  using Api = gpuenv::nvidia::DriverApi;
  GPUENV_DRIVER_FUNCTIONS(CHECK_DECLARATION)
  STATIC_REQUIRE(Api::error_out_of_memory == CUDA_ERROR_OUT_OF_MEMORY);
  STATIC_REQUIRE(Api::error_devices_unavailable == CUDA_ERROR_DEVICE_UNAVAILABLE);
  STATIC_REQUIRE(Api::error_no_device == CUDA_ERROR_NO_DEVICE);
  STATIC_REQUIRE(Api::attribute_capability_major == CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR);
  STATIC_REQUIRE(Api::attribute_capability_minor == CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR);
}

TEST_CASE("the libraries' declarations are those of their headers", "[cuda-headers]") {
  using namespace gpuenv::nvidia::probe;
  GPUENV_NVRTC_FUNCTIONS(CHECK_DECLARATION)
  GPUENV_CUBLAS_FUNCTIONS(CHECK_DECLARATION)
  GPUENV_CUDNN_FUNCTIONS(CHECK_DECLARATION)
  GPUENV_NCCL_FUNCTIONS(CHECK_DECLARATION)
  CHECK_DECLARATION(ncclGetVersion, (int*))
  STATIC_REQUIRE(std::is_same_v<decltype(cudnnGetVersion), std::size_t()>);
  STATIC_REQUIRE(nvrtc_invalid_option == NVRTC_ERROR_INVALID_OPTION);
  STATIC_REQUIRE(cublas_no_transpose == CUBLAS_OP_N);
  STATIC_REQUIRE(cudnn_layout_nchw == CUDNN_TENSOR_NCHW);
  STATIC_REQUIRE(cudnn_float == CUDNN_DATA_FLOAT);
  STATIC_REQUIRE(cudnn_cross_correlation == CUDNN_CROSS_CORRELATION);
  STATIC_REQUIRE(cudnn_implicit_precomputed_gemm == CUDNN_CONVOLUTION_FWD_ALGO_IMPLICIT_PRECOMP_GEMM);
  STATIC_REQUIRE(nccl_float == ncclFloat32);
  STATIC_REQUIRE(nccl_sum == ncclSum);
}
#else
TEST_CASE("the declarations are those of NVIDIA's headers", "[cuda-headers]") {
  gpuenv::testing::skip("the headers of CUDA, cuDNN and NCCL are absent");
}
#endif
