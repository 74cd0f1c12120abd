#include "stack/extensions.hpp"

namespace gpuenv::resolve {

std::optional<Reason> extension_misfit(const recipe::Extension::Release& release, const nvidia::TargetHost& host) {
  if (host.cpu_only && release.cuda) return Reason{.kind = Because::needs_gpu, .cause = Cause::platform_unsupported};
  for (const nvidia::Gpu& gpu : host.gpus) {
    if (!release.capability || !gpu.capability || *gpu.capability >= *release.capability) continue;
    return Reason{.kind = Because::needs_capability,
                  .arguments = {release.capability->str(), gpu.str()},
                  .cause = Cause::gpu_too_old};
  }
  return std::nullopt;
}

}  // namespace gpuenv::resolve
