#pragma once

#include "gpuenv/base/reporter.hpp"
#include "gpuenv/resolve/plan.hpp"
#include "gpuenv/workflow/host.hpp"

namespace gpuenv::workflow {

struct TargetPlan {
  std::string target;  // This is empty unless the target is one of the manifest's.
  nvidia::TargetHost host;
  resolve::Plan plan;
};

/// Plans for the first of these that is given: the target called `wanted`, as `machine` amends it; `machine`; each of
/// the manifest's targets; this host. It contacts no source.
std::vector<TargetPlan> plan_manifest(const manifest::Manifest& manifest, const std::string& wanted,
                                      const MachineFlags& machine, const Settings& settings, Reporter& reporter);

}  // namespace gpuenv::workflow
