// Reads from a binary which GPUs it has code for. fit.hpp explains the two forms of that code, SASS and PTX.
#pragma once

#include <set>

#include "gpuenv/nvidia/fit.hpp"
#include "gpuenv/os/file.hpp"

namespace gpuenv::nvidia {

/// The GPU architecture that a kernel was compiled for.
struct Architecture {
  Capability capability;
  /// The suffix 'a' restricts the code to exactly this capability, and 'f' to this and the later ones of the same major
  /// version. It is NUL for code without such a restriction.
  char suffix = '\0';

  /// Parses a text such as "8.6" or "9.0a".
  static std::optional<Architecture> parse(std::string_view text);
  [[nodiscard]] std::string str() const;
  bool operator==(const Architecture&) const = default;
  // NOLINTNEXTLINE(modernize-use-nullptr): clang-tidy 14 takes the 0 of the generated comparison for a pointer
  std::strong_ordering operator<=>(const Architecture&) const = default;
};

/// The architectures that one binary has kernels for.
struct DeviceCode {
  std::set<Architecture> sass;
  std::set<Architecture> ptx;
  std::optional<NumericVersion> ptx_cuda;  // This is the newest CUDA that generated any of the PTX.
  std::uint64_t size = 0;                  // This is the size of the GPU code in bytes.

  [[nodiscard]] bool empty() const { return sass.empty() && ptx.empty(); }
  /// Returns a text such as "SASS 7.0 8.0, PTX 8.0".
  [[nodiscard]] std::string str() const;
  /// Returns the worst verdict for this code among the host's GPUs. `ptx_driver` is the oldest driver that can compile
  /// the PTX of `ptx_cuda`.
  [[nodiscard]] Fit fit(const std::string& library, const std::optional<NumericVersion>& ptx_driver,
                        const TargetHost& host) const;
};

/// Reads the headers in the binary's .nv_fatbin section. The result is empty for a file without that section, and for a
/// library that keeps its kernels elsewhere, as cuFFT does from CUDA 12 on. If the section is damaged, the result
/// covers the part that can be read.
DeviceCode read_device_code(const fs::path& binary);

/// Tells whether GPUs of this capability exist only on one chip with an ARM processor, as in a Jetson.
bool is_arm_only(Capability capability);

}  // namespace gpuenv::nvidia
