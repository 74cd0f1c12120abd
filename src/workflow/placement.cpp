#include "placement.hpp"

#include <algorithm>

#include "gpuenv/workflow/targets.hpp"
#include "ownership.hpp"

namespace gpuenv::workflow {
namespace {

/// A new environment starts with the target that was chosen for the project's default one, here or in another clone.
std::string inherited_target(const CreateOptions& options, const std::string& stated_name, const fs::path& home) {
  const ProjectEnvironment usual(options.file, stated_name, manifest::default_environment, home);
  std::optional<prefix::Generation> generation = usual.find();
  if (!generation) generation = prefix::Environments(home).find(usual.plain_name());
  return generation ? generation->membership.chosen_target : "";
}

}  // namespace

Placement place(const CreateOptions& options, const std::string& stated_name, bool is_pack, const fs::path& home) {
  const ProjectEnvironment project(options.file, stated_name, options.environment, home);
  Placement placement{options.name.empty() ? project.plain_name() : project_name(options.name, options.file),
                      project.membership()};
  if (!options.prefix.empty()) return placement;
  if (placement.name != project.plain_name() || is_pack || options.is_cached) placement.membership.project.clear();
  placement.membership.is_cached = options.is_cached;

  // A flag, a lockfile or a pack says plainly which name is meant, even if another project has it.
  std::optional<prefix::Generation> current = options.name.empty() && !is_pack ? project.find() : std::nullopt;
  if (current) {
    placement.name = current->name;
  } else if (options.name.empty() && !is_pack && options.file.extension() != ".lock") {
    placement.name = project.free_name();
    placement.membership.chosen_target = inherited_target(options, stated_name, home);
  } else {
    current = prefix::Environments(home).find(placement.name);
    if (current && !current->is_owned_by(fs::weakly_canonical(fs::absolute(options.file)))) current.reset();
  }
  if (current) {
    placement.membership.chosen_target = current->membership.chosen_target;
    placement.installed_target = current->target;
  }
  if (options.remembers_target) placement.membership.chosen_target = options.target;
  return placement;
}

const lock::Target& target_to_install(const lock::Lockfile& lockfile, const Placement& placement,
                                      const CreateOptions& options, const nvidia::TargetHost& machine,
                                      Reporter& reporter) {
  const auto is_locked = [&](const std::string& name) {
    return std::ranges::count(lockfile.targets, name, &lock::Target::name) > 0;
  };
  if (options.is_update && is_locked(placement.installed_target)) {
    return select_target(lockfile, placement.installed_target, machine);
  }
  if (const std::string& chosen = placement.membership.chosen_target; options.target.empty() && is_locked(chosen)) {
    try {
      return select_target(lockfile, chosen, machine);
    } catch (const Error&) {
      reporter.note("The target '" + chosen + "', which was chosen before, does not fit this host");
    }
  }
  return select_target(lockfile, options.target, machine);
}

}  // namespace gpuenv::workflow
