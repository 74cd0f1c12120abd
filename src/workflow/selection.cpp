#include "gpuenv/workflow/selection.hpp"

#include "gpuenv/os/user_files.hpp"
#include "gpuenv/prefix/layout.hpp"
#include "gpuenv/workflow/discovery.hpp"
#include "gpuenv/workflow/lock.hpp"
#include "gpuenv/workflow/project.hpp"
#include "gpuenv/workflow/targets.hpp"
#include "lockfile_warnings.hpp"
#include "ownership.hpp"

namespace gpuenv::workflow {

Selection Selection::of(const prefix::Generation& generation) {
  return {prefix::lockfile_in(generation.prefix), generation.target, false, generation.name, generation.owner,
          generation.membership.environment};
}

void require_other_file(const fs::path& output, const Selection& selection) {
  for (const fs::path& project : {selection.file, selection.owner, fs::path("gpuenv.yaml"), fs::path("gpuenv.yml"),
                                  local_manifest().value_or("")}) {
    if (project.empty() || output.empty()) continue;
    const auto manifest = lock::is_lockfile(project) ? owning_manifest(project) : std::nullopt;
    for (const fs::path& input : {project, lock::path_beside(project), manifest ? manifest->file : project}) {
      if (!os::is_same_file(output, input) || !fs::exists(project)) continue;
      throw Error(Failure::input, "-o would overwrite " + input.string() + ", which describes an environment")
          .with_hint("name another file");
    }
  }
}

Selected read_selection(const Selection& selection, const Settings& settings, Reporter& reporter) {
  Selected selected{selection.owner.empty() ? selection.file : selection.owner};
  lock::Lockfile& lockfile = selected.lockfile;
  if (lock::is_lockfile(selection.file)) {
    lockfile = lock::read_lockfile(selection.file);
    selected.manifest = owning_manifest(selected.project);
    // An environment's own lockfile has only one target, so it cannot be compared with the manifest.
    warn_of_inconsistencies(lockfile, selection.file, selection.owner.empty() ? selected.manifest : std::nullopt,
                            reporter);
  } else {
    const manifest::Manifest& manifest = selected.manifest.emplace(read_project(selection.file, reporter));
    lockfile = lock_manifest(manifest, {.check = selection.locked, .to_install = true}, settings, reporter).lock;
  }
  selected.environment = selection.environment;
  if (selection.owner.empty()) lockfile = lock::in_environment(std::move(lockfile), selection.environment);
  lockfile.name =
      !selection.name.empty()
          ? selection.name
          : ProjectEnvironment(selected.project, lockfile.name, selection.environment, settings.home).plain_name();
  lockfile.targets = {lock::Target(named_target(lockfile, selection.target, reporter))};
  return selected;
}

}  // namespace gpuenv::workflow
