#pragma once

#include "gpuenv/base/error.hpp"
#include "gpuenv/base/text.hpp"
#include "gpuenv/os/file.hpp"

namespace gpuenv::os {

/// Rewords an error in writing `staged`, whose name means nothing to a user, as an error in writing `path`.
inline Error naming_destination(const Error& error, const fs::path& staged, const fs::path& path) {
  return Error(error.failure(), replace_all(error.what(), staged.native(), path.native()))
      .with_hint(join(error.hints(), "; "));
}

}  // namespace gpuenv::os
