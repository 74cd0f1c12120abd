#include "library.hpp"

#include <fmt/core.h>

#include "gpuenv/nvidia/library_names.hpp"
#include "gpuenv/nvidia/probe/probe.hpp"
#include "probes.hpp"

namespace gpuenv::nvidia::probe {
namespace {

os::SharedLibrary load(const std::string& name) {
  announce("loading " + name);
  return os::SharedLibrary(name);
}

/// Turns a packed version into text. With 1000 for each major version, 8907 is "8.9.7".
std::string decoded(std::size_t code, std::size_t per_major) {
  return fmt::format("{}.{}.{}", code / per_major, code % per_major / 100, code % 100);
}

/// Names the common statuses of cuBLAS, which has its own function for that only from CUDA 11.4 on.
const char* cublas_status_name(int status) {
  switch (status) {
    case 1:
      return "CUBLAS_STATUS_NOT_INITIALIZED";
    case 3:
      return "CUBLAS_STATUS_ALLOC_FAILED";
    case 8:
      return "CUBLAS_STATUS_ARCH_MISMATCH";
    case 13:
      return "CUBLAS_STATUS_EXECUTION_FAILED";
    case 15:
      return "CUBLAS_STATUS_NOT_SUPPORTED";
    default:
      return nullptr;
  }
}

}  // namespace

void announce(std::string_view step) {
  static_cast<void>(os::write_to(os::Stream::errors, fmt::format("\n{}{}\n", step_marker, step)));
}

Library::Library(const std::string& name, const char* error_function)
    : file_(load(name)), error_name_(file_.find<const char*(int)>(error_function)) {
  if (error_name_ == nullptr && std::string_view(error_function).starts_with("cublas")) {
    error_name_ = cublas_status_name;
  }
}

void Library::check(int status, const char* call) const {
  if (status == 0) return;
  const char* name = error_name_ != nullptr ? error_name_(status) : nullptr;
  throw Error(Failure::verification,
              fmt::format("{} failed with {} ({})", call, name != nullptr ? name : "an unknown error", status));
}

Value Library::describe() const {
  const std::string stem = toolkit_stem(file_.path().filename().native());
  return Value::map().set("path", file_.path().string()).set_if_any("version", reported_version(file_, stem));
}

std::string reported_version(const os::SharedLibrary& library, std::string_view stem) {
  int major = 0;
  int minor = 0;
  int patch = 0;
  if (auto* get = stem == "cudnn" ? library.find<std::size_t()>("cudnnGetVersion") : nullptr) {
    const std::size_t code = get();
    return decoded(code, code >= 90000 ? 10000 : 1000);  // The encoding gained a digit with cuDNN 9.
  }
  if (auto* get = stem == "nccl" ? library.find<int(int*)>("ncclGetVersion") : nullptr;
      get != nullptr && get(&major) == 0) {
    return decoded(static_cast<std::size_t>(major), major >= 10000 ? 10000 : 1000);  // NCCL 2.9 added a digit.
  }
  if (auto* get = stem == "cublas" ? library.find<int(int, int*)>("cublasGetProperty") : nullptr;
      get != nullptr && get(0, &major) == 0 && get(1, &minor) == 0 && get(2, &patch) == 0) {
    return fmt::format("{}.{}.{}", major, minor, patch);
  }
  if (auto* get = stem == "nvrtc" ? library.find<int(int*, int*)>("nvrtcVersion") : nullptr;
      get != nullptr && get(&major, &minor) == 0) {
    return fmt::format("{}.{}", major, minor);
  }
  return "";
}

Value probe_libraries(const Strings& names) {
  Value libraries = Value::map();
  for (const std::string& name : names) {
    try {
      const os::SharedLibrary library = load(name);
      const std::string version = reported_version(library, toolkit_stem(fs::path(name).filename().native()));
      libraries.set(name, Value::map().set("path", library.path().string()).set_if_any("version", version));
    } catch (const Error& error) {
      libraries.set(name, Value::map().set("error", error.what()));
    }
  }
  return Value::map().set("libraries", std::move(libraries)).set("loaded", os::loaded_libraries());
}

}  // namespace gpuenv::nvidia::probe
