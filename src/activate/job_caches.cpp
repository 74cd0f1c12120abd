// Kernels that are compiled at run time are cached under HOME by default. On a cluster that is slow, often
// read-only, and its locks fail when a hundred nodes start at once.
#include "job_caches.hpp"

#include "gpuenv/base/value.hpp"
#include "gpuenv/os/disk.hpp"

namespace gpuenv::activate {

void add_job_caches(os::Environment& environment) {
  if (!environment.contains("SLURM_JOB_ID")) return;
  std::optional<fs::path> directory;
  for (const std::string& parent :
       {os::lookup(environment, "SLURM_TMPDIR"), os::lookup(environment, "TMPDIR"), std::string("/tmp")}) {
    if (!directory && !parent.empty()) directory = os::private_directory(parent, "gpuenv");
  }
  if (!directory) return;
  const TextMap caches{{"CUDA_CACHE_PATH", "cuda"},
                       {"TRITON_CACHE_DIR", "triton"},
                       {"TORCHINDUCTOR_CACHE_DIR", "inductor"},
                       {"TORCH_EXTENSIONS_DIR", "extensions"},
                       {"CUPY_CACHE_DIR", "cupy"},
                       {"NUMBA_CACHE_DIR", "numba"}};
  for (const auto& [variable, name] : caches) environment.emplace(variable, (*directory / name).string());
}

}  // namespace gpuenv::activate
