#pragma once

#include "import/dependency_file.hpp"

namespace gpuenv::interop {

/// Adds the content of conda's environment.yml to `declared`.
void read_environment_yml(const fs::path& file, DependencyFile& declared);

}  // namespace gpuenv::interop
