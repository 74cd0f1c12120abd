// The machine that a solution has to fit. A manifest or flags describe it, or it is derived from this machine's
// `HostFacts`.
#pragma once

#include <compare>
#include <optional>
#include <string>
#include <vector>

#include "gpuenv/base/numeric_version.hpp"
#include "gpuenv/base/platform.hpp"

namespace gpuenv::nvidia {

/// A compute capability. 10.0 is newer than 9.0.
struct Capability {
  int major = 0;
  int minor = 0;

  /// Parses "8.6" or "sm_86".
  static std::optional<Capability> parse(std::string_view text);
  [[nodiscard]] std::string str() const;

  [[nodiscard]] int number() const { return major * 10 + minor; }
  bool operator==(const Capability&) const = default;
  std::strong_ordering operator<=>(const Capability& other) const { return number() <=> other.number(); }
};

/// Tells whether a capability is that of a Jetson module, which runs only JetPack's builds.
bool is_jetson(Capability capability);

struct Gpu {
  std::string name;  // This is empty when only the capability is known.
  std::optional<Capability> capability;

  /// Returns a text such as "RTX 3090 (8.6)".
  [[nodiscard]] std::string str() const;
  bool operator==(const Gpu&) const = default;
};

/// A field that is empty is unknown, and what is unknown is never a reason to refuse a solution.
struct TargetHost {
  Platform platform = Platform::linux_64;
  std::optional<NumericVersion> glibc;
  std::optional<NumericVersion> driver;
  std::vector<Gpu> gpus;  // This is empty when the GPUs are unknown.
  bool cpu_only = false;  // The target has `gpus: none`, and so gets CPU builds.
  bool wsl = false;

  /// Under WSL 2 the driver is the one of Windows, and has its version numbers.
  [[nodiscard]] Platform driver_platform() const { return wsl ? Platform::win_64 : platform; }
};

}  // namespace gpuenv::nvidia
