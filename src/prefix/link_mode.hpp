// Which files of a prefix may be hard links into the store. Such a file is read-only, and that is all that keeps
// an edit from reaching other environments. A reflink is always safe, and always preferred.
#pragma once

#include "gpuenv/archive/unpack.hpp"
#include "gpuenv/os/process.hpp"

namespace gpuenv::prefix {

enum class LinkMode {
  all,
  binaries,  // the default for root, whom nothing stops from writing
  none,
};

/// By GPUENV_LINK.
LinkMode sharing_under(const os::Environment& environment);
bool needs_own_copy(LinkMode link_mode, const archive::Member& member);

}  // namespace gpuenv::prefix
