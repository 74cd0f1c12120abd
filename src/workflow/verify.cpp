#include "gpuenv/workflow/verify.hpp"

#include <algorithm>

#include "gpuenv/activate/activate.hpp"
#include "gpuenv/distribution/database.hpp"
#include "gpuenv/registry/credentials.hpp"
#include "gpuenv/verify/verify.hpp"
#include "gpuenv/workflow/project.hpp"

namespace gpuenv::workflow {
namespace {

/// Returns what the manifest asks of the target, or null if there is no manifest or it names no package, as when
/// only its sources could be read.
const manifest::Requirements* requirements_for(const lock::Target& target,
                                               const std::optional<manifest::Manifest>& manifest) {
  if (!manifest) return nullptr;
  for (const manifest::Target& own : manifest->targets) {
    if (own.name == target.name) return &own.requirements;
  }
  const manifest::Requirements& all = manifest->requirements;
  return all.frameworks.empty() && all.pip.empty() && all.conda.empty() ? nullptr : &all;
}

/// Tells whether the manifest asks for NCCL itself, by its key or by one of its packages.
bool names_nccl(const lock::Target& target, const std::optional<manifest::Manifest>& manifest) {
  if (!manifest) return false;
  const manifest::Requirements* own = requirements_for(target, manifest);
  const manifest::Requirements& asked = own != nullptr ? *own : manifest->requirements;
  const auto component = asked.components.find("nccl");
  return (component != asked.components.end() && component->second.enabled) ||
         std::ranges::any_of(asked.conda, [](const auto& each) { return each.spec.name() == "nccl"; }) ||
         std::ranges::any_of(asked.pip,
                             [](const auto& each) { return each.requirement.project().starts_with("nvidia-nccl"); });
}

TextMap built_wheels(const lock::Target& target, const fs::path& home) {
  const store::Store store = store::Store::for_collection(home);
  TextMap wheels;
  for (const lock::Package& package : target.packages) {
    if (package.is_built()) wheels[package.file] = distribution::installed_entry(store, package, target).hex();
  }
  return wheels;
}

}  // namespace

verify::Report verify_environment(const prefix::Generation& generation, const VerifyOptions& options,
                                  const Settings& settings, Reporter& reporter) {
  return run_checks(generation, generation.read_target(), detect_as_required(options, settings), options,
                    environment_in(owning_manifest(generation.owner), generation.membership.environment), settings,
                    reporter);
}

nvidia::HostFacts detect_as_required(const VerifyOptions& options, const Settings& settings) {
  nvidia::HostFacts host = detect_host(settings);
  if (options.require_gpu && (host.gpus.empty() || !host.problem.empty())) {
    throw Error(Failure::no_gpu, "--require-gpu was given, and " +
                                     (host.problem.empty() ? "this host has no GPU"
                                                           : "this host's driver does not work: " + host.problem));
  }
  return host;
}

verify::Report run_checks(const prefix::Generation& generation, const lock::Target& target,
                          const nvidia::HostFacts& host, const VerifyOptions& options,
                          const std::optional<manifest::Manifest>& manifest, const Settings& settings,
                          Reporter& reporter) {
  // A host without a GPU, such as a login node, answers for the machine that the target was solved for.
  nvidia::TargetHost judged = host.gpus.empty() ? target.host : host.as_target();
  if (options.machine.any()) judged = options.machine.applied_to(judged, *recipes_of(manifest));
  judged.cpu_only = judged.cpu_only || target.host.cpu_only;
  // The checks run packages' code, which gets no credentials.
  const os::Environment environment = registry::without_secrets(settings.environment);
  const verify::VerifyInput input{generation,
                                  target,
                                  activate::activated(generation, environment, reporter),
                                  host,
                                  judged,
                                  settings.probe,
                                  settings.check_time_limit,
                                  activate::deactivated(environment),
                                  settings.home / "cache" / "gpu-code-2",
                                  options.deep,
                                  options.skip,
                                  requirements_for(target, manifest),
                                  options.code_imports,
                                  names_nccl(target, manifest),
                                  options.remembering,
                                  options.predecessor,
                                  built_wheels(target, settings.home)};
  verify::Report report = verify::verify(input);
  report.strict = options.strict;
  return report;
}

}  // namespace gpuenv::workflow
