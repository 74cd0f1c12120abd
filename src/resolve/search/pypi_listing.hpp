#pragma once

#include <memory>

#include "search/listing.hpp"

namespace gpuenv::resolve {

/// Lists the releases of a Python package. All arguments must outlive the result.
std::unique_ptr<Listing> pypi_listing(const manifest::Manifest& manifest, const std::vector<SearchTarget>& targets,
                                      const SearchQuery& query, distribution::MetadataProvider& metadata);

}  // namespace gpuenv::resolve
