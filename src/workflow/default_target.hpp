#pragma once

#include "gpuenv/base/reporter.hpp"
#include "gpuenv/manifest/manifest.hpp"
#include "gpuenv/workflow/host.hpp"

namespace gpuenv::workflow {

/// Returns the target for a manifest that has none: the machine that the flags describe, or else this one.
manifest::Target default_target(const manifest::Manifest& manifest, const MachineFlags& machine,
                                const Settings& settings, Reporter& reporter);

}  // namespace gpuenv::workflow
