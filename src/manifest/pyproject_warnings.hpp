#pragma once

#include "gpuenv/manifest/environment.hpp"
#include "gpuenv/os/file.hpp"

namespace gpuenv::manifest {

/// Warns about what a pyproject.toml says for other tools only, and its manifest therefore lacks. `has_sources` says
/// that the manifest declares sources of its own. Any other manifest gets a warning only if it hides such a file.
void warn_about_other_tools(const fs::path& file, const std::vector<Environment>& environments, bool has_sources,
                            Strings& warnings);

}  // namespace gpuenv::manifest
