// The lockfile that a solve starts from, which a merge may have left with conflicts.
#pragma once

#include <optional>

#include "gpuenv/lock/lockfile.hpp"

namespace gpuenv::workflow {

struct PreviousLockfile {
  std::optional<std::string> bytes;
  /// After a merge with conflicts, this has the pins of both sides and is good for nothing else. A package on which
  /// they differ is there twice, with the newer version first.
  std::optional<lock::Lockfile> lock;
  bool has_conflicts = false;

  /// A missing file gives an empty result, and an invalid one throws Failure::input.
  static PreviousLockfile read(const fs::path& file);
};

/// Where `solution` could not keep the first of two pins for a package, this removes that one. Tells whether it did.
bool prefer_other_pins(lock::Lockfile& pins, const lock::Lockfile& solution);

}  // namespace gpuenv::workflow
