// Turns other tools' files into a manifest. docs/migrating.md gives the rules.
#pragma once

#include "gpuenv/interop/import_result.hpp"
#include "gpuenv/os/file.hpp"

namespace gpuenv::interop {

/// Tells whether this is another tool's file, and so neither a manifest nor one of gpuenv's lockfiles.
bool is_importable(const fs::path& file);

/// Converts the main dependencies of such a file. Paths in the result are relative to `directory`, where the manifest
/// is to be written. A mistake in the file throws Failure::input, with its line, and so does a file that names no
/// package.
ImportResult import_file(const fs::path& file, const fs::path& directory, Secrets secrets,
                         const std::optional<Inference>& inference = std::nullopt);
/// Does the same for a manifest that is to be kept. It also gets `sync`, and the project's groups, environments and
/// tasks, but none of its credentials.
ImportResult import_with_groups(const fs::path& file, const fs::path& directory, const Inference& inference);
/// Converts a file as the releases before `as-of` did, so that their lockfiles can be recognised. It throws as they
/// did.
ImportResult import_as_formerly(const fs::path& file);

/// What a pyproject.toml takes from somewhere other than PyPI and the frameworks' indexes.
struct CustomSources {
  Strings projects;          // It ties these packages to an index, a git repository, a URL or a path.
  bool has_indexes = false;  // It has indexes of its own that are asked for every package.
};

CustomSources custom_sources(const fs::path& pyproject);

}  // namespace gpuenv::interop
