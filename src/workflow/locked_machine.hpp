#pragma once

#include "gpuenv/base/reporter.hpp"
#include "gpuenv/lock/lockfile.hpp"
#include "gpuenv/workflow/settings.hpp"

namespace gpuenv::workflow {

/// Returns the machine that a lockfile was made for, which `update` keeps for a manifest that has no `targets`.
nvidia::TargetHost locked_machine(const manifest::Manifest& manifest, const lock::Lockfile& lock,
                                  const Settings& settings, Reporter& reporter);

}  // namespace gpuenv::workflow
