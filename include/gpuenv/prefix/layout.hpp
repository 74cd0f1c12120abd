// Where things are in a prefix.
#pragma once

#include <optional>

#include "gpuenv/lock/lockfile.hpp"
#include "gpuenv/os/process.hpp"

namespace gpuenv::prefix {

/// gpuenv's own records.
inline fs::path records_directory(const fs::path& prefix) {
  return prefix / ".gpuenv";
}
/// Exists only in an environment with a CUDA component.
inline fs::path cuda_home(const fs::path& prefix) {
  return prefix / "cuda";
}

/// Of one of NVIDIA's archives, relative to the prefix.
inline fs::path licence_directory(const lock::Package& archive) {
  return fs::path("share/licenses") / archive.name;
}

/// Paths relative to the prefix.
struct PythonLayout {
  std::string minor;  // "3.8"
  std::string program;
  std::string site_packages;

  /// Nothing when `packages` has no Python.
  static std::optional<PythonLayout> of(const std::vector<lock::Package>& packages);
};

}  // namespace gpuenv::prefix
