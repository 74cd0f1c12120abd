#include "solve.hpp"

#include "dependency_confusion.hpp"
#include "gpuenv/distribution/database.hpp"
#include "gpuenv/lock/consistency.hpp"
#include "gpuenv/resolve/resolve.hpp"
#include "previous_lockfile.hpp"

namespace gpuenv::workflow {

lock::Lockfile solve_manifest(const manifest::Manifest& manifest, const nvidia::TargetHost& host, lock::Lockfile pins,
                              const Settings& settings, Reporter& reporter) {
  const std::vector<manifest::Target> targets = manifest::all_targets(manifest, host);
  distribution::DistributionDatabase database(database_options(settings), &manifest, manifest.file, reporter);
  warn_if_outranked(manifest, database.sources(), reporter);
  lock::Lockfile lock = resolve::resolve(manifest, targets, &pins, database.metadata(), reporter);
  while (prefer_other_pins(pins, lock)) {
    lock = resolve::resolve(manifest, targets, &pins, database.metadata(), reporter);
  }

  const lock::Target& first = lock.targets.front();
  if (manifest.targets.empty() && first.host.gpus.empty() && !first.host.driver && !first.host.cpu_only &&
      !first.stack.empty()) {
    reporter.warn(
        "this host has no GPU and the manifest has no 'targets', so the stack was not checked against any "
        "driver or GPU");
  }
  if (const Strings inconsistencies = lock::find_inconsistencies(lock, &manifest, *manifest.recipes).all();
      !inconsistencies.empty()) {
    throw Error(Failure::no_solution, "the solution that gpuenv found is not consistent, so it was not written")
        .with_details(inconsistencies)
        .with_hint("this is a bug in gpuenv; pinning these packages in the manifest may get around it");
  }

  warn_of_ignored_origins(manifest, lock, reporter);
  return lock;
}

}  // namespace gpuenv::workflow
