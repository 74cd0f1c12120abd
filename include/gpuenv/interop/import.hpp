// Turns other tools' files into a manifest. docs/migrating.md gives the rules.
#pragma once

#include "gpuenv/interop/import_result.hpp"
#include "gpuenv/os/file.hpp"

namespace gpuenv::interop {

/// Tells whether this is a requirements file, a pyproject.toml or an environment.yml, and so not a manifest.
bool is_importable(const fs::path& file);

/// Converts such a file. Paths in the result are relative to `directory`, where the manifest is to be written. A
/// mistake in the file throws Failure::input, with its line.
ImportResult import_file(const fs::path& file, const fs::path& directory, Secrets secrets);

/// What a pyproject.toml takes from somewhere other than PyPI and the frameworks' indexes.
struct CustomSources {
  Strings projects;          // It ties these packages to an index, a git repository, a URL or a path.
  bool has_indexes = false;  // It has indexes of its own that are asked for every package.
};

CustomSources custom_sources(const fs::path& pyproject);

}  // namespace gpuenv::interop
