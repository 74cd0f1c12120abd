// Reads a Python package's files without running any of them.
#pragma once

#include "gpuenv/distribution/metadata_provider.hpp"
#include "gpuenv/store/store.hpp"

namespace gpuenv::distribution {

/// Reads an unpacked wheel or source distribution. `file` is the archive's name.
StaticInfo read_static_info(const store::Entry& entry, const std::string& file);
/// Reads the project at `root`, in a source tree that has the files `paths`.
StaticInfo read_project_info(const fs::path& root, const Strings& paths);

}  // namespace gpuenv::distribution
