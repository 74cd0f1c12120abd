// Calls each library in a way that needs no GPU, and holds a kernel.
#include <cublas_v2.h>
#include <cudnn.h>
#include <nccl.h>
#include <thrust/device_vector.h>

#include <iostream>

__global__ void fill(float* values) {
  values[threadIdx.x] = 1;
}

int main(int count, char**) {
  if (count > 1) {
    thrust::device_vector<float> values(32);
    fill<<<1, 32>>>(values.data().get());
  }
  int cublas = 0;
  int nccl = 0;
  cublasGetProperty(MINOR_VERSION, &cublas);
  ncclGetVersion(&nccl);
  std::cout << CUDART_VERSION << ' ' << cublas << ' ' << (cudnnGetVersion() == CUDNN_VERSION) << ' '
            << (nccl == NCCL_VERSION_CODE) << '\n';
}
