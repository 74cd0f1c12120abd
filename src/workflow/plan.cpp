#include "gpuenv/workflow/plan.hpp"

#include <algorithm>

#include "default_target.hpp"

namespace gpuenv::workflow {
namespace {

manifest::Target manifest_target(const manifest::Manifest& manifest, const std::string& wanted) {
  Strings names;
  for (const manifest::Target& target : manifest.targets) {
    if (target.name == wanted) return target;
    names.push_back(target.name);
  }
  throw Error(Failure::input, "the manifest has no target '" + wanted + "'")
      .with_hint(names.empty() ? "" : nearest_or_all(wanted, names, "targets"));
}

/// Amends a named target. Unlike this host, it keeps its GPUs when given another driver, and the other way round.
nvidia::TargetHost amended(const nvidia::TargetHost& host, const MachineFlags& machine,
                           const recipe::RecipeIndex& recipes) {
  nvidia::TargetHost result = machine.applied_to(host, recipes);
  if (!machine.driver) result.driver = host.driver;
  if (!machine.platform) result.wsl = result.wsl || host.wsl;
  if (machine.gpus.empty()) {
    result.gpus = host.gpus;
    result.cpu_only = host.cpu_only;
  }
  return result;
}

}  // namespace

std::vector<TargetPlan> plan_manifest(const manifest::Manifest& manifest, const std::string& wanted,
                                      const MachineFlags& machine, const Settings& settings, Reporter& reporter) {
  std::vector<manifest::Target> targets = manifest.targets;
  if (!wanted.empty()) {
    targets = {manifest_target(manifest, wanted)};
    targets.front().host = amended(targets.front().host, machine, *manifest.recipes);
  } else if (targets.empty() || machine.any()) {
    targets = {default_target(manifest, machine, settings, reporter)};
    targets.front().name.clear();
  }
  std::vector<TargetPlan> plans;
  plans.reserve(targets.size());
  for (const manifest::Target& target : targets) {
    plans.push_back({target.name, target.host, resolve::plan(manifest, target)});
    if (std::all_of(target.host.gpus.begin(), target.host.gpus.end(),
                    [](const nvidia::Gpu& gpu) { return gpu.capability; })) {
      continue;
    }
    resolve::Plan& plan = plans.back().plan;
    plan.warnings.insert(plan.warnings.end(), manifest.warnings.begin(), manifest.warnings.end());
    if (plan.verdict == nvidia::Verdict::works) {
      plan.verdict = nvidia::Verdict::warn;
      plan.cause = Cause::unknown_gpu;
    }
  }
  return plans;
}

}  // namespace gpuenv::workflow
