// Kernels that are compiled at run time are cached under HOME by default. On a cluster that is slow, often
// read-only, and its locks fail when a hundred nodes start at once.
#include "job_caches.hpp"

#include "gpuenv/base/value.hpp"
#include "gpuenv/os/disk.hpp"

namespace gpuenv::activate {

void add_job_caches(os::Environment& environment) {
  if (!environment.contains("SLURM_JOB_ID")) return;
  std::optional<fs::path> folder;
  for (const std::string& parent :
       {os::lookup(environment, "SLURM_TMPDIR"), os::lookup(environment, "TMPDIR"), std::string("/tmp")}) {
    if (!folder && !parent.empty()) folder = os::private_folder(parent, "gpuenv");
  }
  if (!folder) return;
  const TextMap caches{{"CUDA_CACHE_PATH", "cuda"},
                       {"TRITON_CACHE_DIR", "triton"},
                       {"TORCHINDUCTOR_CACHE_DIR", "inductor"},
                       {"TORCH_EXTENSIONS_DIR", "extensions"},
                       {"CUPY_CACHE_DIR", "cupy"},
                       {"NUMBA_CACHE_DIR", "numba"}};
  for (const auto& [variable, name] : caches) environment.emplace(variable, (*folder / name).string());
}

}  // namespace gpuenv::activate
