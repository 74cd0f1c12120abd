#pragma once

#include <chrono>
#include <optional>

#include "gpuenv/distribution/options.hpp"
#include "gpuenv/prefix/link_mode.hpp"

namespace gpuenv::workflow {

/// What `cli` has read from the environment's variables and from the flags that all commands share.
struct Settings {
  os::Environment environment;
  fs::path home;
  fs::path config_file;
  fetch::FetchOptions fetch;
  Strings probe;  // This is the command line `gpuenv __probe`, which loads NVIDIA's libraries in a child process.
  std::chrono::seconds check_time_limit{600};
  std::optional<prefix::LinkMode> link_mode;  // This is GPUENV_LINK, if that is set.
  /// This is the error for a GPUENV_LINK that has no valid value. Only a command that links files throws it.
  std::optional<Error> link_mode_error;
};

inline distribution::DatabaseOptions database_options(const Settings& settings) {
  return {settings.environment, settings.home, settings.config_file, settings.fetch,
          settings.link_mode.value_or(prefix::LinkMode::automatic)};
}

}  // namespace gpuenv::workflow
