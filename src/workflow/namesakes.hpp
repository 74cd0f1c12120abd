// Warnings for where a public package may have taken the place of a private one, and gpuenv cannot know better.
#pragma once

#include "gpuenv/base/reporter.hpp"
#include "gpuenv/lock/lockfile.hpp"
#include "gpuenv/registry/sources.hpp"

namespace gpuenv::workflow {

/// A user's own setting for `pypi` is usually a public mirror, which would answer for a team's private names too.
void warn_if_outranked(const manifest::Manifest& manifest, const registry::Sources& sources, Reporter& reporter);

/// A local project's own tool settings say where its dependencies are, but only its manifest's count.
void warn_of_ignored_origins(const manifest::Manifest& manifest, const lock::Lockfile& lock, Reporter& reporter);

}  // namespace gpuenv::workflow
