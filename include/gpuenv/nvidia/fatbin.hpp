// Which GPUs a binary holds code for, read from the binary itself.
#pragma once

#include <set>

#include "gpuenv/nvidia/fit.hpp"
#include "gpuenv/os/file.hpp"

namespace gpuenv::nvidia {

/// What a kernel was compiled for.
struct Architecture {
  Capability capability;
  /// 'a': this capability alone. 'f': it and the later ones of its major version. Else none.
  char suffix = '\0';

  /// "8.6", "9.0a".
  static std::optional<Architecture> parse(std::string_view text);
  [[nodiscard]] std::string str() const;
  bool operator==(const Architecture&) const = default;
  // NOLINTNEXTLINE(modernize-use-nullptr): clang-tidy 14 takes the 0 of the generated comparison for a pointer
  std::strong_ordering operator<=>(const Architecture&) const = default;
};

struct DeviceCode {
  std::set<Architecture> sass;
  std::set<Architecture> ptx;
  std::optional<NumericVersion> ptx_cuda;  // the newest CUDA that wrote any of the PTX
  std::uint64_t size = 0;

  [[nodiscard]] bool empty() const { return sass.empty() && ptx.empty(); }
  /// "SASS 7.0 8.0, PTX 8.0".
  [[nodiscard]] std::string str() const;
  /// The worst that it meets on any of the host's GPUs. `ptx_driver` is the driver of `ptx_cuda`.
  [[nodiscard]] Fit fit(const std::string& library, const std::optional<NumericVersion>& ptx_driver,
                        const TargetHost& host) const;
};

/// From the headers in the .nv_fatbin section. Empty for any other file, and for a library that keeps its
/// kernels elsewhere, as cuFFT does from CUDA 12 on. Of a damaged section, what reads is returned.
DeviceCode read_device_code(const fs::path& binary);

/// Whether this capability comes only on one chip with an ARM processor, as in a Jetson.
bool is_arm_only(Capability capability);

}  // namespace gpuenv::nvidia
