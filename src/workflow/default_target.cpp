#include "default_target.hpp"

#include <algorithm>

#include "gpuenv/os/system.hpp"

namespace gpuenv::workflow {

manifest::Target default_target(const manifest::Manifest& manifest, const MachineFlags& machine,
                                const Settings& settings, Reporter& reporter) {
  nvidia::DetectedHost detected{.facts = {os::platform(), os::glibc_version()}};
  // Starting the driver can take seconds, and these flags leave nothing of its answer.
  if (!machine.driver && machine.gpus.empty() && machine.platform.value_or(os::platform()) == os::platform()) {
    detected = detect_host(settings);
  }
  if (!detected.problem.empty()) reporter.warn("this host's NVIDIA driver does not work: " + detected.problem);
  nvidia::TargetHost host = machine.applied_to(detected.facts, *manifest.recipes);
  std::vector<nvidia::Gpu> models;
  std::copy_if(host.gpus.begin(), host.gpus.end(), std::back_inserter(models),
               [&](const nvidia::Gpu& gpu) { return std::find(models.begin(), models.end(), gpu) == models.end(); });
  host.gpus = models;
  return {"default", host, manifest.requirements};
}

}  // namespace gpuenv::workflow
