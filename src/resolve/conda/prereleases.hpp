#pragma once

#include "gpuenv/conda/version.hpp"
#include "gpuenv/python/version.hpp"

namespace gpuenv::resolve {

/// conda has no notion of a pre-release, so this goes by PEP 440. A final letter, as in tzdata 2025b, does not count.
inline bool is_prerelease(const conda::Version& version) {
  const auto parsed = python::Version::parse(version.str());
  return parsed && parsed->is_prerelease() && is_digit(version.str().back());
}

}  // namespace gpuenv::resolve
