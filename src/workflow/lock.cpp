#include "gpuenv/workflow/lock.hpp"

#include "default_target.hpp"
#include "gpuenv/os/system.hpp"
#include "workbench.hpp"

namespace gpuenv::workflow {
namespace {

std::optional<lock::Lock> read_previous(const fs::path& file) {
  if (!fs::exists(file)) return std::nullopt;
  try {
    return lock::read_lock(file);
  } catch (const Error& error) {
    throw error.with_hint(error.hints().empty() ? "restore the lock, or delete it to lock afresh" : "");
  }
}

lock::Lock solve(const manifest::Manifest& manifest, const std::vector<manifest::Target>& targets,
                 const lock::Lock* previous, Workbench& bench) {
  const resolve::Services services{
      bench.catalog(), bench, bench.reporter(), {os::platform(), os::glibc_version()}, &bench.places()};
  while (true) {
    try {
      return resolve::resolve(manifest, targets, previous, services);
    } catch (const Error& error) {
      if (!bench.fail_over(error)) throw;
    }
  }
}

}  // namespace

LockResult lock_manifest(const manifest::Manifest& manifest, const LockOptions& options, const Settings& settings,
                         Reporter& reporter) {
  const fs::path file = lock::path_beside(manifest.file);
  const std::optional<lock::Lock> previous = read_previous(file);
  const std::string redefined = previous ? redefined_folder(*previous, file) : "";
  const bool fresh = previous && previous->manifest == manifest.fingerprint && redefined.empty();
  if (fresh && (options.check || !options.refresh)) return {*previous, file, false};
  if (options.check) {
    throw Error(
        Failure::stale_lock,
        file.string() +
            (previous ? " is stale: " + (redefined.empty() ? manifest.file.string() : "the project in " + redefined) +
                            " has changed"
                      : " does not exist"))
        .with_hint("run 'gpuenv lock -f " + shell_quote(manifest.file.string()) + "'");
  }

  for (const std::string& warning : manifest.warnings) reporter.warn(warning);
  std::vector<manifest::Target> targets = manifest.targets;
  if (targets.empty()) targets.push_back(default_target(manifest, options.machine, settings, reporter));
  Workbench bench(settings, &manifest, manifest.file, reporter);
  lock::Lock pins = options.unpin_all ? lock::Lock() : previous.value_or(lock::Lock());
  for (lock::Target& target : pins.targets) {
    std::erase_if(target.packages, [&](const lock::Package& each) { return contains(options.unpinned, each.name); });
  }
  const lock::Lock lock = solve(manifest, targets, &pins, bench);

  const lock::Target& first = lock.targets.front();
  if (manifest.targets.empty() && first.host.gpus.empty() && !first.host.driver && !first.host.cpu_only &&
      !first.stack.empty()) {
    reporter.warn(
        "this host has no GPU and the manifest has no 'targets', so the stack was not checked against any "
        "driver or GPU");
  }
  const std::string text = lock::format_lock(lock);
  const bool changed = !previous || lock::format_lock(*previous) != text;
  if (changed && !options.dry_run) os::replace_file(file, text, os::Durability::durable);
  return {lock, file, changed};
}

}  // namespace gpuenv::workflow
