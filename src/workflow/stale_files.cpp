#include "stale_files.hpp"

#include "gpuenv/os/temporary.hpp"
#include "gpuenv/prefix/environments.hpp"
#include "gpuenv/store/store.hpp"

namespace gpuenv::workflow {

void clear_stale_files(const Settings& settings, const fs::path& project) {
  store::Store(settings.home).sweep();
  prefix::Environments(settings.home).sweep();
  os::ScopedDirectory::sweep(settings.home / "cache/files");
  for (const char* directory : {"cache", "logs", "notices"}) os::sweep_staged(settings.home / directory);
  if (!project.empty()) os::sweep_staged(fs::absolute(project).parent_path());
}

}  // namespace gpuenv::workflow
