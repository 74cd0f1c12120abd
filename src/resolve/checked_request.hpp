#pragma once

#include "core/request.hpp"
#include "gpuenv/base/reporter.hpp"
#include "gpuenv/distribution/metadata_provider.hpp"

namespace gpuenv::resolve {

/// Returns the request for a target, with its local archives and without pins. `previous` may be null. This throws the
/// conflict of a target that the recipes alone rule out.
ResolveRequest checked_request(const manifest::Manifest& manifest, manifest::Target target,
                               const lock::Lockfile* previous, distribution::MetadataProvider& metadata,
                               Reporter& reporter);

}  // namespace gpuenv::resolve
