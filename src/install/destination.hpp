#pragma once

#include <memory>

#include "gpuenv/base/reporter.hpp"
#include "gpuenv/install/plan.hpp"

namespace gpuenv::install {

/// Where an installation goes: into a generation in the home, or into a standalone prefix. If the destination is
/// destroyed before `publish`, a prefix that it has made disappears, and whatever was in use stays so.
class Destination {
 public:
  virtual ~Destination() = default;

  /// Returns the plan's existing prefix, or else an empty one. If another command has done this one's work while the
  /// store was being filled, it changes the plan to reuse that command's generation.
  virtual prefix::Generation open() = 0;
  /// Puts the prefix into use, and returns the prefix that is in use now. That is another command's if that command
  /// finished first, and the plan's action is then `unchanged`.
  virtual prefix::Generation publish() = 0;
};

/// Returns the destination for `plan`, which must outlive it. A standalone prefix is claimed at once, so that a path
/// which cannot be written is refused before anything is downloaded.
std::unique_ptr<Destination> destination_of(InstallPlan& plan, Reporter& reporter);

}  // namespace gpuenv::install
