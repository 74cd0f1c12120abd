#include <cuda_runtime.h>

#include <cstdint>

namespace {

__global__ void double_each(float* values, std::int64_t count) {
  const std::int64_t index = static_cast<std::int64_t>(blockIdx.x) * blockDim.x + threadIdx.x;
  if (index < count) values[index] *= 2;
}

}  // namespace

void double_on_gpu(float* values, std::int64_t count, cudaStream_t stream) {
  constexpr int threads = 256;
  double_each<<<(count + threads - 1) / threads, threads, 0, stream>>>(values, count);
}
