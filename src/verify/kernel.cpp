#include <fmt/core.h>

#include <array>
#include <cmath>

#include "checks.hpp"
#include "gpuenv/gpu/driver_api.hpp"
#include "scripts.hpp"

namespace gpuenv::verify {
namespace {

constexpr unsigned element_count = 10'007;  // no multiple of the block, so the bounds test matters
constexpr unsigned block_size = 256;
constexpr float factor = 1.7F;

/// Runs the kernel on one GPU. Throws unless every element has the CPU's bits: a fused multiply-add
/// rounds once, the same way on both.
void run_kernel(const gpu::DriverApi& api, int ordinal) {
  std::vector<float> x(element_count);
  std::vector<float> y(element_count);
  for (unsigned i = 0; i < element_count; ++i) {
    x[i] = 1 + static_cast<float>(i) / 3;
    y[i] = static_cast<float>(i % 101) - 50.25F;
  }

  int device = 0;
  void* context = nullptr;
  void* module = nullptr;
  void* function = nullptr;
  api.check(api.cuDeviceGet(&device, ordinal), "cuDeviceGet");
  api.check(api.cuDevicePrimaryCtxRetain(&context, device), "cuDevicePrimaryCtxRetain");
  api.check(api.cuCtxSetCurrent(context), "cuCtxSetCurrent");
  api.check(api.cuModuleLoadData(&module, std::string(kernel_ptx()).c_str()), "cuModuleLoadData");
  api.check(api.cuModuleGetFunction(&function, module, "multiply_add"), "cuModuleGetFunction");

  constexpr std::size_t bytes = element_count * sizeof(float);
  const auto upload = [&](const std::vector<float>& values) {
    unsigned long long address = 0;
    api.check(api.cuMemAlloc_v2(&address, bytes), "cuMemAlloc");
    api.check(api.cuMemcpyHtoD_v2(address, values.data(), bytes), "cuMemcpyHtoD");
    return address;
  };
  float a = factor;
  unsigned long long device_x = upload(x);
  unsigned long long device_y = upload(y);
  unsigned count = element_count;
  std::array<void*, 4> parameters{&a, &device_x, &device_y, &count};
  const unsigned blocks = (element_count + block_size - 1) / block_size;
  api.check(api.cuLaunchKernel(function, blocks, 1, 1, block_size, 1, 1, 0, nullptr, parameters.data(), nullptr),
            "cuLaunchKernel");
  api.check(api.cuCtxSynchronize(), "cuCtxSynchronize");

  std::vector<float> found(element_count);
  api.check(api.cuMemcpyDtoH_v2(found.data(), device_y, bytes), "cuMemcpyDtoH");
  for (const unsigned long long address : {device_x, device_y}) api.check(api.cuMemFree_v2(address), "cuMemFree");
  for (unsigned i = 0; i < element_count; ++i) {
    const float expected = std::fma(factor, x[i], y[i]);
    if (found[i] != expected) {
      throw Error(Failure::verification, fmt::format("element {} is {}, and the CPU gives {}", i, found[i], expected));
    }
  }
}

}  // namespace

std::string_view kernel_ptx() {
  return embedded_script("kernel.ptx");
}

Value probe_kernel() {
  const gpu::DriverApi api{os::SharedLibrary(gpu::driver_library)};
  int count = 0;
  api.check(api.cuInit(0), "cuInit");
  api.check(api.cuDeviceGetCount(&count), "cuDeviceGetCount");
  Value results = Value::list();
  for (int ordinal = 0; ordinal < count; ++ordinal) {
    try {
      run_kernel(api, ordinal);
      results.push(Value::map());
    } catch (const Error& error) {
      results.push(Value::map()
                       .set("error", fmt::format("GPU {}: {}", ordinal, error.what()))
                       .set("busy", error.cause() == "gpu-busy"));
    }
  }
  return results;
}

Check check_kernel(const Subject& subject) {
  const auto result = [](Status status, std::string detail) {
    return Check{"kernel", status, std::move(detail), true};
  };
  if (std::string reason = reason_for_no_gpu(subject); !reason.empty()) {
    return result(Status::skipped, std::move(reason));
  }
  const Answer answer = ask_probe(subject, {"kernel"});
  if (!answer.value.present()) return result(Status::failed, "the probe " + answer.problem);

  Strings wrong;
  Strings busy;
  for (const Value& gpu : answer.value.items()) {
    if (gpu["error"].present()) (gpu["busy"].flag() ? busy : wrong).push_back(gpu["error"].text());
  }
  const std::size_t count = answer.value.items().size();
  if (count == 0) return result(Status::skipped, "the environment's variables hide every GPU");
  if (!wrong.empty()) return result(Status::failed, join(wrong, "; "));
  // Someone else's job is no fault of this environment.
  if (!busy.empty()) {
    return result(busy.size() == count ? Status::skipped : Status::warning,
                  "in use or full, so not tried: " + join(busy, "; "));
  }
  return result(Status::passed, fmt::format("{} elements equal the CPU's on {}", element_count, counted(count, "GPU")));
}

}  // namespace gpuenv::verify
