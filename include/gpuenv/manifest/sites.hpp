// The public sites that gpuenv knows.
#pragma once

#include "gpuenv/base/value.hpp"

namespace gpuenv::manifest {

/// By source. There is none for `pypi`.
const TextMap& built_in_urls();
/// The sites that `config mirror` takes, by name.
const TextMap& public_mirrors();
/// The sources that are the frameworks' own indexes.
const Strings& framework_sources();

/// Whether the URL is on one of those indexes, or on a public mirror's copy of one. A team's own server is not,
/// whatever its path says.
bool is_frameworks_site(std::string_view url);

}  // namespace gpuenv::manifest
