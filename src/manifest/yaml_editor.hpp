#pragma once

#include "gpuenv/manifest/edit.hpp"

namespace gpuenv::manifest {

/// Returns an editor of a manifest in YAML.
std::unique_ptr<Editor> yaml_editor(std::string_view bytes, const fs::path& file);

}  // namespace gpuenv::manifest
