#pragma once

#include "import/dependency_file.hpp"

namespace gpuenv::interop {

/// Adds the default packages of a Pipfile, with its Python and its indexes, to `declared`. Its other categories become
/// groups if the scope asks for them.
void read_pipfile(const fs::path& file, DependencyFile& declared);
/// Does the same for a Pipfile.lock. The Pipfile beside it tells which packages are direct.
void read_pipfile_lock(const fs::path& file, DependencyFile& declared);

}  // namespace gpuenv::interop
