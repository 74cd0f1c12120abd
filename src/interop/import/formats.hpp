#pragma once

#include "import/dependency_file.hpp"

namespace gpuenv::interop {

/// Tells whether the name, and for some names the content, shows that this is a file of another tool.
bool has_known_format(const fs::path& file);

/// Reads a file in any of the formats. One that is not recognised counts as a requirements file.
DependencyFile read_dependency_file(const fs::path& file, Edition edition, Scope scope = Scope::main);

}  // namespace gpuenv::interop
