#include <c10/cuda/CUDAGuard.h>
#include <torch/extension.h>

void double_on_gpu(float* values, std::int64_t count, cudaStream_t stream);

torch::Tensor twice(const torch::Tensor& input) {
  if (!input.is_cuda() || input.numel() == 0) return input * 2;
  const c10::cuda::CUDAGuard device(input.device());
  torch::Tensor output = input.clone(torch::MemoryFormat::Contiguous);
  double_on_gpu(output.data_ptr<float>(), output.numel(), c10::cuda::getCurrentCUDAStream());
  return output;
}

PYBIND11_MODULE(TORCH_EXTENSION_NAME, module) {
  module.def("twice", &twice, "Doubles each element.");
}
