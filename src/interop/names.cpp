#include "names.hpp"

#include <algorithm>

#include "gpuenv/base/text.hpp"

namespace gpuenv::interop {
namespace {

bool matches(const std::string& name, std::string_view patterns) {
  const Strings all = words(patterns);
  return std::any_of(all.begin(), all.end(), [&](const std::string& pattern) { return glob_matches(pattern, name); });
}

constexpr std::string_view of_one_system =
    "vc vc14* vs20* ucrt m2w64-* msys2-* wincertstore winpty win_inet_pton win32* pywin32* pywinpty pypiwin32 "
    "pyreadline* icc_rt appnope libcxx* "
    "pkg-resources mkl-fft mkl-random mkl-service";
constexpr std::string_view of_the_stack =
    "cuda-* libcublas* libcufft* libcufile* libcurand* libcusolver* libcusparse* libnpp* libnvjitlink* libnvjpeg* "
    "libcudnn* cupti nsight-* gds-tools pytorch-mutex cpuonly torchtriton libtorch tensorflow-base "
    "tensorflow-estimator magma-cuda* cuda80 cuda9* cuda100";
constexpr std::string_view wheels_of_the_stack =
    "nvidia-cublas* nvidia-cuda-* nvidia-cudnn* nvidia-cufft* nvidia-cufile* nvidia-curand* nvidia-cusolver* "
    "nvidia-cusparse* nvidia-nccl* nvidia-nvjitlink* nvidia-nvshmem* nvidia-nvtx* jax-cuda*-plugin jax-cuda*-pjrt";
constexpr std::string_view brought_along =
    "ld_impl_* lib* ca-certificates openssl sqlite tk xz zlib zstd bzip2 lz4-c readline ncurses tzdata expat blas mkl* "
    "intel-* llvm-openmp tbb* numpy-base python_abi setuptools wheel jpeg openjpeg freetype giflib lcms2 lerc gmp mpc "
    "mpfr "
    "gnutls nettle lame openh264 c-ares hdf5 icu krb5 pcre* xorg-* yaml zeromq";

}  // namespace

Component component_of(const std::string& package) {
  if (package == "pytorch-cuda") return {"cuda", Weight::index};
  if (matches(package, "cudatoolkit cudatoolkit-dev cuda-toolkit cuda cuda-runtime")) return {"cuda", Weight::toolkit};
  if (matches(package, "cuda-version cuda-cudart nvidia-cuda-runtime*")) return {"cuda"};
  if (package == "cudnn" || package == "nccl") return {package, Weight::toolkit};
  if (matches(package, "nvidia-cudnn-cu*")) return {"cudnn"};
  return {matches(package, "nvidia-nccl-cu*") ? "nccl" : ""};
}

std::string reason_to_drop(const std::string& package, bool of_conda, bool is_export) {
  if (package.starts_with('_')) return "conda's own bookkeeping";
  if (package == "pip") return "pip comes with Python";
  if (matches(replace_all(package, "mkl_", "mkl-"), of_one_system)) {
    return "it belongs to another system or distribution";
  }
  if (matches(package, of_conda ? of_the_stack : wheels_of_the_stack) && package != "cuda-python") {
    return "the GPU stack brings what it needs";
  }
  if (of_conda && is_export && matches(package, brought_along) && package != "librosa") {
    return "it comes along where it is needed";
  }
  return "";
}

bool builds_on_a_framework(const std::string& package) {
  return matches(package,
                 "torch* pytorch* lightning* tensorflow* tensorboard* tf-* keras* jax* flax optax chex dm-haiku timm "
                 "transformers sentence-transformers accelerate diffusers peft xformers flash-attn deepspeed kornia "
                 "fastai gpytorch botorch mmcv* pyg ignite captum");
}

std::string version_after(std::string_view text, std::string_view tag) {
  for (std::size_t at = 0; (at = text.find(tag, at)) != std::string_view::npos; at += tag.size()) {
    const std::string_view rest = text.substr(at + tag.size());
    std::string number(rest.substr(0, rest.find_first_not_of("0123456789.")));
    while (number.ends_with('.')) number.pop_back();
    if (number.empty() || !is_digit(number.front()) || (at > 0 && is_letter(text[at - 1]))) continue;
    const bool is_packed =
        tag != "cudnn" && !contains(number, ".") && (number.size() == 3 || (number.size() == 2 && number >= "7"));
    return is_packed ? number.insert(number.size() - 1, ".") : number;
  }
  return "";
}

}  // namespace gpuenv::interop
