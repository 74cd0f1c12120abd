#pragma once

#include "gpuenv/fetch/fetcher.hpp"
#include "gpuenv/os/process.hpp"
#include "gpuenv/prefix/link_mode.hpp"

namespace gpuenv::distribution {

/// The part of a command's settings that finding, downloading and building packages depends on.
struct DatabaseOptions {
  os::Environment environment;
  fs::path home;
  fs::path config_file;
  fetch::FetchOptions fetch;
  prefix::LinkMode link_mode = prefix::LinkMode::automatic;  // This applies to the environments of builds.
};

}  // namespace gpuenv::distribution
