#pragma once

#include "gpuenv/manifest/edit.hpp"

namespace gpuenv::manifest {

/// Returns an editor of a pyproject.toml that is a manifest.
std::unique_ptr<Editor> toml_editor(std::string_view bytes, const fs::path& file);

}  // namespace gpuenv::manifest
