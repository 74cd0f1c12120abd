#pragma once

#include "import/dependency_file.hpp"

namespace gpuenv::interop {

/// Adds the main group of a poetry.lock to `declared`. The pyproject.toml beside it tells which packages are direct.
/// The other groups and the extras need that file too, since only it says which are installed by default.
void read_poetry_lock(const fs::path& file, DependencyFile& declared);

}  // namespace gpuenv::interop
