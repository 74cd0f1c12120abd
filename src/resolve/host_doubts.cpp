#include "host_doubts.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace gpuenv::resolve {

Dotted first_driver_for_gpus(const Problem& problem) {
  const recipe::Recipe& cuda = problem.book().recipe("cuda");
  const gpu::HostFacts gpus{.gpus = problem.host.gpus};
  const Platform platform = problem.host.driver_platform();
  const auto first = std::find_if(cuda.releases.rbegin(), cuda.releases.rend(), [&](const recipe::Release& release) {
    return gpu::fit(problem.book().needs(cuda, release, platform), gpus).verdict == gpu::Verdict::works;
  });
  return first == cuda.releases.rend() ? Dotted()
                                       : problem.book().own_driver(first->series, platform).value_or(Dotted());
}

Strings doubts_about_host(const Problem& problem) {
  Strings doubts;
  const auto& driver = problem.host.driver;
  if (const Dotted first = first_driver_for_gpus(problem); driver && driver->part(0) < first.part(0)) {
    doubts.push_back(
        fmt::format("driver {} is older than the GPU, and may not know it; the first CUDA for it came with {}",
                    driver->str(), first.str()));
  }
  for (const gpu::Gpu& gpu : problem.host.gpus) {
    if (gpu.capability && contains(Strings{"5.3", "6.2", "7.2", "8.7"}, gpu.capability->str())) {
      doubts.push_back(
          fmt::format("the {} is a Jetson, which needs JetPack's builds; these may not run on it", gpu.str()));
    }
  }
  return doubts;
}

}  // namespace gpuenv::resolve
