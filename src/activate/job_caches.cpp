// Kernels that are compiled at run time are cached under HOME by default. On a cluster, HOME is slow and often
// read-only, and its file locks fail when a hundred nodes start at once.
#include "job_caches.hpp"

#include <optional>

#include "gpuenv/os/disk.hpp"
#include "gpuenv/os/standard_paths.hpp"
#include "gpuenv/recipe/internal_table.hpp"

namespace gpuenv::activate {

void add_job_caches(os::Environment& environment) {
  if (!environment.contains("SLURM_JOB_ID")) return;
  std::optional<fs::path> directory;
  for (const std::string& parent : {os::lookup(environment, "SLURM_TMPDIR"), os::lookup(environment, "TMPDIR"),
                                    os::shared_temporary_directory().string()}) {
    if (!directory && !parent.empty()) directory = os::private_directory(parent, "gpuenv");
  }
  if (!directory) return;
  static const TextMap caches = recipe::internal_table("job-caches").required("job-caches").text_map();
  for (const auto& [variable, name] : caches) environment.emplace(variable, (*directory / name).string());
}

}  // namespace gpuenv::activate
