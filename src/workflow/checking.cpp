#include "checking.hpp"

#include "gpuenv/activate/activate.hpp"
#include "gpuenv/prefix/file_manifest.hpp"
#include "gpuenv/prefix/user_changes.hpp"
#include "owning_manifest.hpp"

namespace gpuenv::workflow {

nvidia::DetectedHost detect_as_required(const VerifyOptions& options, const Settings& settings) {
  nvidia::DetectedHost host = detect_host(settings);
  if (options.require_gpu && (host.facts.gpus.empty() || !host.problem.empty())) {
    throw Error(Failure::no_gpu, "--require-gpu was given, and " +
                                     (host.problem.empty() ? "this host has no GPU"
                                                           : "this host's driver does not work: " + host.problem));
  }
  return host;
}

void warn_of_user_changes(const prefix::Generation& generation, Reporter& reporter) {
  Strings added;
  try {
    added = prefix::added_distributions(generation.prefix, generation.read_target(),
                                        prefix::read_file_manifest(generation.prefix));
  } catch (const Error&) {
    return;  // its records are damaged
  }
  if (!added.empty()) {
    reporter.warn("installed by hand, and not carried over unless listed under 'pip:': " + join(added, ", "));
  }
  if (const Strings changes = prefix::user_changes(generation.prefix); !changes.empty()) {
    reporter.warn("added or changed by hand, and left behind in " + generation.prefix.string() + ": " +
                  some_of(changes));
  }
}

verify::Report run_checks(const prefix::Generation& generation, const lock::Target& target,
                          const nvidia::DetectedHost& host, const VerifyOptions& options,
                          const recipe::RecipeIndex& recipes, const Settings& settings, Reporter& reporter) {
  nvidia::TargetHost judged = host.facts.gpus.empty() ? target.host : host.facts;
  if (options.machine.any()) judged = options.machine.applied_to(judged, recipes);
  judged.cpu_only = judged.cpu_only || target.host.cpu_only;
  return verify::verify({generation, target, activate::activated(generation, settings.environment, reporter), host,
                         judged, settings.probe, settings.check_time_limit, activate::deactivated(settings.environment),
                         settings.home / "cache" / "gpu-code-1", options.deep, options.skip});
}

verify::Report verify_environment(const prefix::Generation& generation, const VerifyOptions& options,
                                  const Settings& settings, Reporter& reporter) {
  const auto manifest = options.machine.any() ? owning_manifest(generation.owner) : std::nullopt;
  return run_checks(generation, generation.read_target(), detect_as_required(options, settings), options,
                    *recipes_of(manifest), settings, reporter);
}

}  // namespace gpuenv::workflow
