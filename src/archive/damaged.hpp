#pragma once

#include <string>

#include "gpuenv/base/error.hpp"

namespace gpuenv::archive {

inline Error damaged(const std::string& problem) {
  return {Failure::download, "the archive is damaged or unsafe: " + problem};
}

}  // namespace gpuenv::archive
