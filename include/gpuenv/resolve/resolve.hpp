// From a manifest to a lockfile. Each target takes one PubGrub solve, over recipes, conda packages and Python packages
// together. docs/solver.md describes the policy, and src/resolve/core/dependency_provider.hpp the mechanism.
#pragma once

#include "gpuenv/base/reporter.hpp"
#include "gpuenv/distribution/metadata_provider.hpp"
#include "gpuenv/lock/lockfile.hpp"
#include "gpuenv/manifest/manifest.hpp"

namespace gpuenv::resolve {

/// Keeps each pin of `previous`, which may be null, as long as it still fits. A conflict throws Failure::no_solution
/// with the chain of reasons.
lock::Lockfile resolve(const manifest::Manifest& manifest, const std::vector<manifest::Target>& targets,
                       const lock::Lockfile* previous, distribution::MetadataProvider& metadata, Reporter& reporter);

}  // namespace gpuenv::resolve
