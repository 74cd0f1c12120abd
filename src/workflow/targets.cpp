#include "gpuenv/workflow/targets.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace gpuenv::workflow {
namespace {

nvidia::Fit fit_of(const lock::Target& target, const nvidia::TargetHost& host) {
  if (target.host.platform == host.platform) return nvidia::fit(target.needs, host);
  return {nvidia::Verdict::refuse, Cause::platform_unsupported, "", "is for " + to_string(target.host.platform)};
}

std::string fields_of(const nvidia::TargetHost& host, const recipe::RecipeIndex* recipes) {
  Strings fields{"platform: " + to_string(host.platform)};
  if (host.glibc) fields.push_back("glibc: " + host.glibc->str());
  if (host.driver) fields.push_back("driver: " + host.driver->str());
  Strings gpus;
  for (const nvidia::Gpu& gpu : host.gpus) {
    const bool goes_by_name = !gpu.capability || (recipes != nullptr && !gpu.name.empty() &&
                                                  recipes->identify_gpu(gpu.name).capability == gpu.capability);
    const std::string quoted(trim(to_json(goes_by_name ? gpu.name : gpu.capability->str())));
    if (!contains(gpus, quoted)) gpus.push_back(quoted);
  }
  if (!gpus.empty()) fields.push_back("gpus: [" + join(gpus, ", ") + "]");
  if (host.cpu_only) fields.emplace_back("gpus: none");
  if (host.wsl) fields.emplace_back("wsl: true");
  return "{" + join(fields, ", ") + "}";
}

std::string lines_to_add(const nvidia::TargetHost& host) {
  return "add this host to the manifest, and lock again:\n  targets:\n    this-host: " + fields_of(host, nullptr);
}

/// Returns the targets to try, in the lockfile's order: the one called `wanted`, or else either all GPU targets or all
/// CPU targets. A host without a GPU may be a laptop or a login node, so if both kinds exist for its platform, this
/// throws Failure::input and the user has to choose.
std::vector<const lock::Target*> candidates(const lock::Lockfile& lock, const std::string& wanted,
                                            const nvidia::TargetHost& host) {
  Strings names;
  std::vector<const lock::Target*> for_gpus;
  std::vector<const lock::Target*> for_cpu;
  for (const lock::Target& target : lock.targets) {
    if (target.name == wanted) return {&target};
    names.push_back(target.name);
    (target.host.cpu_only ? for_cpu : for_gpus).push_back(&target);
  }
  if (!wanted.empty()) {
    throw Error(Failure::input, "the lockfile has no target '" + wanted + "'")
        .with_hint(nearest_or_all(wanted, names, "targets"));
  }

  const auto any_here = [&](const std::vector<const lock::Target*>& targets) {
    return std::any_of(targets.begin(), targets.end(),
                       [&](const lock::Target* target) { return target->host.platform == host.platform; });
  };
  if (!any_here(for_cpu)) return for_gpus.empty() ? for_cpu : for_gpus;
  if (host.cpu_only || for_gpus.empty()) return for_cpu;
  if (!host.gpus.empty()) return for_gpus;  // A host with a GPU never falls back to a CPU build.
  if (!any_here(for_gpus)) return for_cpu;
  throw Error(Failure::input, "this host has no GPU, and the lockfile has targets both with and without one")
      .with_hint("choose with --target or GPUENV_TARGET: " + join(names, ", "));
}

}  // namespace

std::string describe_host(const nvidia::TargetHost& host, const recipe::RecipeIndex& recipes) {
  return fields_of(host, &recipes);
}

const lock::Target& named_target(const lock::Lockfile& lock, const std::string& wanted, Reporter& reporter) {
  if (!wanted.empty()) return *candidates(lock, wanted, {}).front();
  if (lock.targets.size() > 1) {
    reporter.note("Using target '" + lock.targets.front().name + "'; --target chooses another");
  }
  return lock.targets.front();
}

const lock::Target& select_target(const lock::Lockfile& lock, const std::string& wanted, nvidia::TargetHost host) {
  if (host.gpus.empty()) host.driver.reset();  // A login node's driver says nothing about the compute nodes.
  Strings reasons;
  Cause cause = Cause::none;
  for (const lock::Target* target : candidates(lock, wanted, host)) {
    const nvidia::Fit fit = fit_of(*target, host);
    if (fit.verdict != nvidia::Verdict::refuse) return *target;
    reasons.push_back(
        fmt::format("target '{}'{} {}", target->name, fit.library.empty() ? "" : ": " + fit.library, fit.problem));
    if (cause == Cause::none) cause = fit.cause;
  }
  throw Error(Failure::no_solution,
              wanted.empty() ? "no target of the lockfile fits this host" : "that target does not fit this host")
      .with_details(reasons)
      .with_cause(cause)
      .with_hint((cause == Cause::driver_too_old ? "upgrade the driver; or, if older packages will do, " : "") +
                 lines_to_add(host));
}

}  // namespace gpuenv::workflow
