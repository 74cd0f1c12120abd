#include "gpuenv/workflow/delete.hpp"

namespace gpuenv::workflow {

prefix::Spared delete_environment(const DeleteOptions& options, const Settings& settings) {
  const prefix::Environments environments(settings.home);
  if (!options.dry_run) return environments.remove(options.name, options.force);
  static_cast<void>(environments.current(options.name));
  return {};
}

}  // namespace gpuenv::workflow
