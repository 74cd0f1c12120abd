#pragma once

#include "import/dependency_file.hpp"

namespace gpuenv::interop {

/// Adds a pyproject.toml's main dependencies, in the standard form, Poetry's or pixi's, and their sources to
/// `declared`. Dynamic ones are read from the requirements files, the setup.cfg or the setup.py that has them.
/// Its groups are added too if the scope of `declared` asks for them.
void read_pyproject(const fs::path& file, DependencyFile& declared);
/// Does the same, but leaves out dynamic dependencies.
void read_static_pyproject(const fs::path& file, DependencyFile& declared);

}  // namespace gpuenv::interop
