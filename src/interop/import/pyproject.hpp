#pragma once

#include "import/dependency_file.hpp"

namespace gpuenv::interop {

/// Adds a pyproject.toml's main dependencies, in the standard form or in Poetry's, and their sources to `declared`.
void read_pyproject(const fs::path& file, DependencyFile& declared);

}  // namespace gpuenv::interop
