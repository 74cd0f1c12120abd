#pragma once

#include <string>

#include "gpuenv/base/error.hpp"

namespace gpuenv::archive {

inline Error damaged(const std::string& problem) {
  return {Failure::download, "the archive is damaged or unsafe: " + problem};
}

/// Of an archive that no other reader should be asked about.
inline constexpr const char* cause_refused = "unsafe-archive";

inline Error refused(const std::string& problem) {
  return damaged(problem).with_cause(cause_refused);
}

}  // namespace gpuenv::archive
