// Whether a lockfile is a solution at all, which its fingerprint cannot tell: it may have been cut short or badly
// merged. This reads only the lockfile and the manifest, and shares no code with the solver.
#pragma once

#include "gpuenv/lock/lockfile.hpp"

namespace gpuenv::lock {

/// Each is a sentence.
struct Faults {
  Strings missing;   // a target, a requested package or a dependency
  Strings violated;  // a requirement or a constraint that the locked version does not meet

  [[nodiscard]] Strings all() const;
};

/// `manifest` is the one that was locked, or null. Without it, its requests are not checked, and neither are the
/// versions that Python packages ask for, which its `overrides` may have replaced.
Faults find_faults(const Lockfile& lock, const manifest::Manifest* manifest, const recipe::RecipeIndex& recipes);

}  // namespace gpuenv::lock
