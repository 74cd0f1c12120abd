#pragma once

#include "import/dependency_file.hpp"

namespace gpuenv::interop {

/// Adds the `install_requires` and `python_requires` of a setup.cfg to `declared`. Returns whether it has the former.
bool read_setup_cfg(const fs::path& file, DependencyFile& declared);
/// Adds its extras as groups, and returns whether it has any.
bool read_setup_cfg_extras(const fs::path& file, DependencyFile& declared);

}  // namespace gpuenv::interop
