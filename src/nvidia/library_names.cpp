#include "gpuenv/nvidia/library_names.hpp"

#include "gpuenv/base/text.hpp"
#include "gpuenv/binary/loader.hpp"

namespace gpuenv::nvidia {

std::string toolkit_stem(std::string_view file_name) {
  static const Strings stems{"cudart", "cublas",    "cublasLt", "cufft", "curand",         "cusolver", "cusparse",
                             "cupti",  "nvJitLink", "nvrtc",    "nccl",  "nvrtc-builtins", "cudnn"};
  std::string_view stem;
  if (file_name.starts_with("lib") && binary::Loader::of(Platform::linux_64).is_shared_library(file_name)) {
    stem = cut(file_name.substr(3), ".").first;
    constexpr std::size_t hash_size = 8;
    const std::size_t dash = stem.rfind('-');
    if (dash != std::string_view::npos && stem.size() - dash - 1 == hash_size && !stem.ends_with("builtins")) {
      stem = stem.substr(0, dash);
    }
  } else if (file_name.ends_with(".dll")) {
    stem = cut(cut(cut(file_name, ".").first, "64_").first, "_1").first;
  }
  return contains(stems, stem) || stem.starts_with("cudnn_") ? std::string(stem) : "";
}

std::string component_of_stem(std::string_view stem) {
  return stem.starts_with("cudnn") ? "cudnn" : stem == "nccl" ? "nccl" : "cuda";
}

}  // namespace gpuenv::nvidia
