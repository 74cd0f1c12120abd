// Checks that a lockfile is consistent. Its fingerprint cannot show that, since a file that was truncated or badly
// merged still has the right one. The check reads only the lockfile and the manifest, and shares no code with the
// resolver.
#pragma once

#include "gpuenv/lock/lockfile.hpp"

namespace gpuenv::lock {

/// Each item is a sentence for the user.
struct Inconsistencies {
  Strings missing;   // A target, a requested package or a dependency is not locked.
  Strings violated;  // A locked version does not meet a requirement or a constraint.

  [[nodiscard]] Strings all() const;
};

/// `manifest` is the one that was locked, or null. Without it, its requirements are not checked, and neither are the
/// versions that Python packages ask for, which its `overrides` may have replaced.
Inconsistencies find_inconsistencies(const Lockfile& lock, const manifest::Manifest* manifest,
                                     const recipe::RecipeIndex& recipes);

}  // namespace gpuenv::lock
