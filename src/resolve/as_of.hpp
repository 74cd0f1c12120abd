// The dates that `as-of` needs before any package is in the solve.
#pragma once

#include "core/request.hpp"
#include "gpuenv/base/reporter.hpp"
#include "gpuenv/distribution/metadata_provider.hpp"

namespace gpuenv::resolve {

/// Returns the day whose versions the manifest prefers. For `pins`, it looks up the newest exact pin, and reports it.
std::optional<Day> find_as_of(const ResolveRequest& request, distribution::MetadataProvider& metadata,
                              Reporter& reporter);

/// Returns the day of the first final release of a framework's series. The frameworks' own indexes give no dates, so
/// it is looked up on the default index, under each of the framework's names.
std::optional<Day> first_day_of(const ResolveRequest& request, distribution::MetadataProvider& metadata,
                                const recipe::Recipe& framework, const NumericVersion& series);

}  // namespace gpuenv::resolve
