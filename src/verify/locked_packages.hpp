// Describes the Python packages of a gpuenv environment for the `imports` check.
#pragma once

#include "gpuenv/logs/installed.hpp"
#include "gpuenv/prefix/file_manifest.hpp"
#include "gpuenv/recipe/index.hpp"

namespace gpuenv::verify {

/// Lists the locked packages with their modules. Without a Python, the result is empty.
logs::Installed describe_packages(const fs::path& root, const lock::Target& target,
                                  const prefix::FileManifest& file_manifest, const recipe::RecipeIndex& recipes);

/// Lists the packages that the manifest names. A lockfile does not record those, so if `requirements` is null, it lists
/// the packages that nothing else needs.
Strings named_packages(const lock::Target& target, const manifest::Requirements* requirements);

}  // namespace gpuenv::verify
