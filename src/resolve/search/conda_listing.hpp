#pragma once

#include <memory>

#include "search/listing.hpp"

namespace gpuenv::resolve {

/// Lists the versions of a conda package. All arguments must outlive the result.
std::unique_ptr<Listing> conda_listing(const manifest::Manifest& manifest, const std::vector<SearchTarget>& targets,
                                       const conda::MatchSpec& spec, distribution::MetadataProvider& metadata);

}  // namespace gpuenv::resolve
