#pragma once

#include "gpuenv/manifest/edit.hpp"

namespace gpuenv::manifest {

/// Returns an editor of a manifest's bytes, for the language that the file's name implies.
std::unique_ptr<Editor> open_editor(std::string_view bytes, const fs::path& file);

}  // namespace gpuenv::manifest
