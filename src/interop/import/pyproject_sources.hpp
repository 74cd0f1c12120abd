// Reads where a pyproject.toml takes its dependencies from. Anyone can register a private package's name on PyPI, so
// ignoring any of these settings would open the way to dependency confusion.
#pragma once

#include "import/dependency_file.hpp"
#include "import/toml_file.hpp"

namespace gpuenv::interop {

/// Adds the indexes of uv, Poetry and PDM to `declared`, which must already have the project's dependencies. It gives
/// each dependency the index, git repository, URL or path that the project takes it from. If a dependency is a local
/// project, those of its own dependencies that have such a source are added too. Each group of `declared` is
/// treated in the same way.
void read_dependency_sources(const TomlFile& project, DependencyFile& declared);

}  // namespace gpuenv::interop
