#include "gpuenv/workflow/delete.hpp"

#include "ownership.hpp"

namespace gpuenv::workflow {

Deletion delete_environment(const DeleteOptions& options, const Settings& settings) {
  const prefix::Environments environments(settings.home);
  const EnvironmentChoice& choice = options.choice;
  const std::string name =
      choice.environment.empty() ? local_meaning(choice.name, environments) : named_environment(choice, settings).name;
  if (!options.dry_run) return {name, environments.remove(name, options.force)};
  return {environments.current(name).name};
}

}  // namespace gpuenv::workflow
