#pragma once

#include "gpuenv/base/reporter.hpp"
#include "gpuenv/resolve/plan.hpp"
#include "gpuenv/workflow/settings.hpp"

namespace gpuenv::workflow {

struct TargetPlan {
  std::string target;  // empty unless it is one of the manifest's
  nvidia::TargetHost host;
  resolve::Plan plan;
};

/// For the target called `wanted`, amended by `machine`; else for `machine`; else for each of the
/// manifest's targets; else for this host. Contacts no source.
std::vector<TargetPlan> plan_manifest(const manifest::Manifest& manifest, const std::string& wanted,
                                      const MachineFlags& machine, const Settings& settings, Reporter& reporter);

}  // namespace gpuenv::workflow
