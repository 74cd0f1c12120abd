// Where things are in a prefix.
#pragma once

#include <optional>

#include "gpuenv/lock/lock.hpp"
#include "gpuenv/os/process.hpp"

namespace gpuenv::prefix {

/// gpuenv's own records.
inline fs::path records_folder(const fs::path& prefix) {
  return prefix / ".gpuenv";
}
/// Exists only in an environment with a CUDA component.
inline fs::path cuda_home(const fs::path& prefix) {
  return prefix / "cuda";
}

/// Of one of NVIDIA's archives, relative to the prefix.
inline fs::path licence_folder(const lock::Package& archive) {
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

/// A recipe's value with each ${VARIABLE} filled in, and without space at its ends.
std::string expand_variables(std::string_view text, const os::Environment& environment);

}  // namespace gpuenv::prefix
