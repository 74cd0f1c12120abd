#include "gpuenv/workflow/repair.hpp"

#include "gpuenv/install/execute.hpp"
#include "gpuenv/prefix/layout.hpp"
#include "gpuenv/workflow/environment.hpp"
#include "gpuenv/workflow/project.hpp"
#include "package_sources.hpp"
#include "stale_files.hpp"

namespace gpuenv::workflow {
namespace {

/// Returns the pack that the generation was made from, if it is still there with the same content.
std::optional<interop::Pack> pack_of(const prefix::Generation& generation) {
  try {
    if (!interop::Pack::is_one(generation.owner)) return std::nullopt;
    interop::Pack pack(generation.owner);
    if (generation.holds(pack.lock().targets.front())) return pack;
  } catch (const Error&) {
    // The pack is unreadable or damaged, so the packages come from their sources.
  }
  return std::nullopt;
}

/// Gives local projects their absolute paths, which the installed packages record. Unlike `create`, a repair keeps the
/// digests that they were installed with, since it makes the same generation again.
void locate_directories(lock::Target& target, const fs::path& owner) {
  for (lock::Package& package : target.packages) {
    if (auto* project = package.from<lock::DirectoryOrigin>()) {
      project->absolute = lock::local_location(project->path, owner);
    }
  }
}

}  // namespace

Repair repair_environment(const prefix::Generation& generation, const Settings& settings, Reporter& reporter) {
  const fs::path owner = generation.owner;
  install::InstallRequest request{.mode = install::Mode::repair,
                                  .home = settings.home,
                                  .name = generation.name,
                                  .owner = generation.owner,
                                  .lockfile = lock::read_lockfile(prefix::lockfile_in(generation.prefix)),
                                  .to_repair = generation,
                                  .link_mode = settings.link_mode,
                                  .membership = generation.membership};
  const std::optional<interop::Pack> pack = pack_of(generation);
  const std::optional<manifest::Manifest> manifest = pack ? std::nullopt : owning_manifest(owner);
  if (!pack) locate_directories(request.lockfile.targets.front(), owner);
  clear_stale_files(settings, {});

  const auto packages = package_source(owner, pack, manifest, settings, reporter);
  install::InstallPlan plan = install::plan_install(std::move(request), *packages);
  const bool was_damaged = !plan.existing;
  if (was_damaged && settings.link_mode_error) throw Error(*settings.link_mode_error);
  const install::Context context{settings.environment, manifest ? manifest->recipes.get() : nullptr};
  const install::Outcome outcome = install::execute(std::move(plan), *packages, context, reporter);

  return {was_damaged
              ? hold_environment({.name = generation.name, .is_exact = true}, settings, reporter).generation.value()
              : generation,
          outcome.plan.fetched_files(), outcome.plan.action == install::Action::created, was_damaged};
}

}  // namespace gpuenv::workflow
