#include "gpuenv/workflow/verify.hpp"

#include "gpuenv/activate/activate.hpp"
#include "gpuenv/verify/verify.hpp"
#include "gpuenv/workflow/project.hpp"

namespace gpuenv::workflow {

verify::Report verify_environment(const prefix::Generation& generation, const VerifyOptions& options,
                                  const Settings& settings, Reporter& reporter) {
  const auto manifest = options.machine.any() ? owning_manifest(generation.owner) : std::nullopt;
  return run_checks(generation, generation.read_target(), detect_as_required(options, settings), options,
                    *recipes_of(manifest), settings, reporter);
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
                          const recipe::RecipeIndex& recipes, const Settings& settings, Reporter& reporter) {
  // A host without a GPU, such as a login node, answers for the machine that the target was solved for.
  nvidia::TargetHost judged = host.gpus.empty() ? target.host : host.as_target();
  if (options.machine.any()) judged = options.machine.applied_to(judged, recipes);
  judged.cpu_only = judged.cpu_only || target.host.cpu_only;
  return verify::verify({generation, target, activate::activated(generation, settings.environment, reporter), host,
                         judged, settings.probe, settings.check_time_limit, activate::deactivated(settings.environment),
                         settings.home / "cache" / "gpu-code-1", options.deep, options.skip});
}

}  // namespace gpuenv::workflow
