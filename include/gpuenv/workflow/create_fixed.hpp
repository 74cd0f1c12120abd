#pragma once

#include "gpuenv/fix/remedy.hpp"
#include "gpuenv/workflow/create.hpp"

namespace gpuenv::workflow {

struct FixedOutcome {
  install::Outcome outcome;  // After a failure, this is the rejected installation that came nearest.
  /// These changes were written into the manifest, unless the outcome is a rejection.
  std::vector<fix::Change> changes;
};

/// Runs `create --fix`. The manifest, the lockfile and the environment change together or not at all. If no attempt
/// gets as far as being verified, this throws the error of the manifest as it is.
FixedOutcome create_fixed(const CreateOptions& options, const Settings& settings, Reporter& reporter);

}  // namespace gpuenv::workflow
