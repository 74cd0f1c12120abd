#pragma once

#include <string>

#include "gpuenv/base/error.hpp"

namespace gpuenv::archive {

inline Error damaged(const std::string& problem) {
  return {Failure::download, "the archive is damaged or unsafe: " + problem};
}

inline Error refused(const std::string& problem) {
  return damaged(problem).with_cause(Cause::unsafe_archive);
}

}  // namespace gpuenv::archive
