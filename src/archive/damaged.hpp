#pragma once

#include <string>

#include "gpuenv/base/error.hpp"

namespace gpuenv::archive {

/// Makes the error for an archive that cannot be read. `unpack` may then try again with another reader.
inline Error damaged(const std::string& problem) {
  return {Failure::download, "the archive is damaged or unsafe: " + problem};
}

/// Makes the error for an archive that would be harmful to unpack, which is final.
inline Error refused(const std::string& problem) {
  return damaged(problem).with_cause(Cause::unsafe_archive);
}

}  // namespace gpuenv::archive
