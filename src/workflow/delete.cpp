#include "gpuenv/workflow/delete.hpp"

#include "ownership.hpp"

namespace gpuenv::workflow {

Deletion delete_environment(const DeleteOptions& options, const Settings& settings) {
  const prefix::Environments environments(settings.home);
  const EnvironmentChoice& choice = options.choice;
  const std::string name =
      choice.environment.empty() ? local_meaning(choice.name, environments) : named_environment(choice, settings).name;
  if (const auto generation = name == choice.name ? find_if_readable(environments, name) : std::nullopt) {
    // Scripts from before `sync` delete the first clone's environment in order to get its name.
    if (const auto clone = clone_without_environment(*generation); clone && clone->settings.sync) {
      throw Error(Failure::input, "this clone has no environment, and '" + name + "' belongs to " + generation->owner)
          .with_hint("to delete that one, run the command outside this directory");
    }
  }
  if (!options.dry_run) return {name, environments.remove(name, options.force)};
  return {environments.current(name).name};
}

}  // namespace gpuenv::workflow
