// Holds gpuenv's declarations of the driver API against NVIDIA's header, where there is one.
#include "gpuenv/gpu/driver_api.hpp"
#include "testing.hpp"

#if __has_include(<cuda.h>)
#include <cuda.h>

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

TEST_CASE("the driver API's declarations are those of cuda.h", "[cuda-headers]") {
  using Api = gpuenv::gpu::DriverApi;
#define CHECK_DECLARATION(name, parameters) CHECK(std::is_same_v<Passed<decltype(&::name)>::type, decltype(Api::name)>);
  GPUENV_DRIVER_FUNCTIONS(CHECK_DECLARATION)
  CHECK(Api::error_out_of_memory == CUDA_ERROR_OUT_OF_MEMORY);
  CHECK(Api::error_devices_unavailable == CUDA_ERROR_DEVICE_UNAVAILABLE);
  CHECK(Api::error_no_device == CUDA_ERROR_NO_DEVICE);
  CHECK(Api::attribute_capability_major == CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR);
  CHECK(Api::attribute_capability_minor == CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR);
}
#else
TEST_CASE("the driver API's declarations are those of cuda.h", "[cuda-headers]") {
  gpuenv::testing::skip("cuda.h is absent");
}
#endif
