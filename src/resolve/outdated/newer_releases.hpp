#pragma once

#include "core/request.hpp"
#include "gpuenv/distribution/metadata_provider.hpp"

namespace gpuenv::resolve {

struct NewerRelease {
  std::string version;     // This has no label.
  std::optional<Day> day;  // Its first file was published on this day.
};

/// Returns the index that lists a Python package's releases. The index of a framework's build has only some of them.
std::string index_of_releases(const ResolveRequest& request, const lock::Package& package);

/// Lists the releases of a package's source that are newer than its version, newest first, whether or not they fit.
/// Yanked releases do not count, and pre-releases count only under `prereleases: true`.
std::vector<NewerRelease> newer_releases(const ResolveRequest& request, const lock::Package& package,
                                         distribution::MetadataProvider& metadata);

/// Returns the version without the label of a build, such as "+cu126".
std::string without_label(const ResolveRequest& request, const lock::Package& package);

}  // namespace gpuenv::resolve
