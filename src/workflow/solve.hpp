#pragma once

#include "gpuenv/base/reporter.hpp"
#include "gpuenv/lock/lockfile.hpp"
#include "gpuenv/workflow/settings.hpp"

namespace gpuenv::workflow {

/// Solves every environment of a manifest, keeping the `pins` that still fit, and touches none of the project's files.
/// `host` is the machine of a manifest that has no `targets`. A conflict throws Failure::no_solution.
lock::Lockfile solve_manifest(const manifest::Manifest& manifest, const nvidia::TargetHost& host, lock::Lockfile pins,
                              const Settings& settings, Reporter& reporter);

}  // namespace gpuenv::workflow
