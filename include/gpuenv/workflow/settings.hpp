#pragma once

#include <chrono>

#include "gpuenv/fetch/fetcher.hpp"
#include "gpuenv/gpu/detect.hpp"
#include "gpuenv/recipe/book.hpp"

namespace gpuenv::workflow {

/// What the command line works out from variables and flags.
struct Settings {
  os::Environment environment;
  fs::path home;
  fs::path config_file;
  fetch::FetchOptions fetch;
  Strings probe;  // the command that answers `driver` and the probe's questions in a child process
  std::chrono::seconds check_time_limit{600};
};

gpu::DetectedHost detect_host(const Settings& settings);

/// Flags that describe another machine.
struct MachineFlags {
  std::optional<Platform> platform;
  std::optional<Dotted> driver;
  std::optional<Dotted> glibc;
  Strings gpus;
  bool wsl = false;

  [[nodiscard]] bool any() const { return platform || driver || glibc || !gpus.empty() || wsl; }
  /// Naming a driver, a GPU or another platform means another machine, so `host`'s own driver and GPUs
  /// no longer count. An unknown GPU name is Failure::input.
  [[nodiscard]] gpu::HostFacts applied_to(gpu::HostFacts host, const recipe::Book& book) const;
};

}  // namespace gpuenv::workflow
