#pragma once

#include <chrono>

#include "gpuenv/distribution/options.hpp"
#include "gpuenv/fetch/fetcher.hpp"
#include "gpuenv/nvidia/detect.hpp"
#include "gpuenv/recipe/index.hpp"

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

inline distribution::DatabaseOptions database_options(const Settings& settings) {
  return {settings.environment, settings.home, settings.config_file, settings.fetch};
}

nvidia::DetectedHost detect_host(const Settings& settings);

/// Flags that describe another machine.
struct MachineFlags {
  std::optional<Platform> platform;
  std::optional<NumericVersion> driver;
  std::optional<NumericVersion> glibc;
  Strings gpus;
  bool wsl = false;

  [[nodiscard]] bool any() const { return platform || driver || glibc || !gpus.empty() || wsl; }
  /// Naming a driver, a GPU or another platform means another machine, so `host`'s own driver and GPUs
  /// no longer count. An unknown GPU name is Failure::input.
  [[nodiscard]] nvidia::TargetHost applied_to(nvidia::TargetHost host, const recipe::RecipeIndex& recipes) const;
};

}  // namespace gpuenv::workflow
