// Finds the project that the working directory lies in. The paths that it returns are relative to that directory.
#pragma once

#include <optional>

#include "gpuenv/os/file.hpp"

namespace gpuenv::workflow {

/// Returns the nearest gpuenv.yaml, gpuenv.yml or pyproject.toml with a [tool.gpuenv] table, from here upwards.
std::optional<fs::path> local_manifest();
/// Does the same, but returns a gpuenv.lock without a manifest if that is nearer.
std::optional<fs::path> local_project();
/// Returns a hint for a directory that has a pyproject.toml and no manifest, and otherwise an empty string.
std::string pyproject_hint();
/// Tells whether the working directory is the one that holds `file`, or lies under it.
bool is_inside_project(const fs::path& file);

}  // namespace gpuenv::workflow
