#pragma once

#include "gpuenv/base/reporter.hpp"
#include "gpuenv/manifest/manifest.hpp"
#include "gpuenv/workflow/settings.hpp"

namespace gpuenv::workflow {

/// A manifest without targets is solved for the machine that the flags describe, or else for this one.
manifest::Target default_target(const manifest::Manifest& manifest, const MachineFlags& machine,
                                const Settings& settings, Reporter& reporter);

}  // namespace gpuenv::workflow
