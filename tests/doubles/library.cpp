// Stands in for any library of CUDA, cuDNN or NCCL, under whichever name a test gives it.
#include <cstddef>

// NOLINTBEGIN(readability-identifier-naming): the names are NVIDIA's
extern "C" std::size_t cudnnGetVersion() {
  return 8100;
}

extern "C" int ncclGetVersion(int* version) {
  *version = 22703;
  return 0;
}
// NOLINTEND(readability-identifier-naming)
