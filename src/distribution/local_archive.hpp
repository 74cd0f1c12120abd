#pragma once

#include "gpuenv/distribution/metadata_provider.hpp"
#include "gpuenv/store/store.hpp"

namespace gpuenv::distribution {

/// Unpacks the user's archive of cuDNN or NCCL into the store, and reads its version, CUDA version and platform from
/// its headers and libraries. `file` is the path as the manifest has it, and `path` is where that leads.
LocalArchive identify_archive(const store::Store& store, const std::string& component, const std::string& file,
                              const fs::path& path, const lock::Package* pin);

}  // namespace gpuenv::distribution
