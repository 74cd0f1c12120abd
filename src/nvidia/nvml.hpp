// NVIDIA's management library, which often still answers when CUDA does not start.
#pragma once

#include "gpuenv/base/value.hpp"
#include "gpuenv/os/system.hpp"

namespace gpuenv::nvidia {

inline constexpr const char* nvml_library = "libnvidia-ml.so.1";

class Nvml {
 public:
  explicit Nvml(const std::optional<os::SharedLibrary>& library);

  /// Empty when it cannot tell.
  [[nodiscard]] std::string driver_version() const;
  /// The name and capability of each GPU that `visible`, the value of CUDA_VISIBLE_DEVICES, leaves.
  [[nodiscard]] Value gpus(const std::optional<std::string>& visible) const;

 private:
  /// Whether the function exists and succeeds.
  template <class... Arguments>
  bool call(const char* name, Arguments... arguments) const {
    auto* function = library_ ? library_->find<int(Arguments...)>(name) : nullptr;
    return function != nullptr && function(arguments...) == 0;
  }

  std::optional<os::SharedLibrary> library_;
};

}  // namespace gpuenv::nvidia
