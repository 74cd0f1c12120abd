// Warns where a public package may have been locked instead of a private one of the same name, in the cases in which
// gpuenv cannot tell which one is meant.
#pragma once

#include "gpuenv/base/reporter.hpp"
#include "gpuenv/lock/lockfile.hpp"
#include "gpuenv/registry/sources.hpp"

namespace gpuenv::workflow {

/// Warns if a user's own setting for `pypi` overrides the manifest's URL. Such a setting is usually a public mirror,
/// which would answer for a team's private names too.
void warn_if_outranked(const manifest::Manifest& manifest, const registry::Sources& sources, Reporter& reporter);

/// Warns if the pyproject.toml of a local project takes dependencies from its own indexes or sources. gpuenv follows
/// only those that the manifest lists.
void warn_of_ignored_origins(const manifest::Manifest& manifest, const lock::Lockfile& lock, Reporter& reporter);

}  // namespace gpuenv::workflow
