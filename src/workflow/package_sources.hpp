#pragma once

#include <memory>

#include "gpuenv/base/reporter.hpp"
#include "gpuenv/install/package_source.hpp"
#include "gpuenv/interop/pack.hpp"
#include "gpuenv/workflow/settings.hpp"

namespace gpuenv::workflow {

/// Returns the source that installs from `pack`, or if that is empty, from the sources that the lockfile names. `file`
/// is the pack, or the manifest or lockfile to which paths are relative. All arguments must outlive the result.
std::unique_ptr<install::PackageSource> package_source(const fs::path& file, const std::optional<interop::Pack>& pack,
                                                       const std::optional<manifest::Manifest>& manifest,
                                                       const Settings& settings, Reporter& reporter);

}  // namespace gpuenv::workflow
