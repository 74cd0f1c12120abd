#include "locked_machine.hpp"

#include "default_target.hpp"

namespace gpuenv::workflow {

nvidia::TargetHost locked_machine(const manifest::Manifest& manifest, const lock::Lockfile& lock,
                                  const Settings& settings, Reporter& reporter) {
  const lock::Target& first = lock.targets.front();
  if (first.name != "default") return default_target(manifest, {}, settings, reporter).host;
  // A lockfile from a host without a GPU says nothing that this host would not say as well or better.
  if (!first.host.gpus.empty() || first.host.driver || first.host.cpu_only) return first.host;
  const MachineFlags system{.platform = first.host.platform, .glibc = first.host.glibc, .wsl = first.host.wsl};
  return default_target(manifest, system, settings, reporter).host;
}

}  // namespace gpuenv::workflow
