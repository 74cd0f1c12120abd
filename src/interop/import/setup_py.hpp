#pragma once

#include "import/dependency_file.hpp"

namespace gpuenv::interop {

/// Adds the `install_requires` and `python_requires` of a setup.py to `declared`, without running it. Returns whether
/// it has the former. If only running the file could give the requirements, it throws Failure::input.
bool read_setup_py(const fs::path& file, DependencyFile& declared);
/// Adds its extras as groups, and reports those that only running it could give. Returns whether it has any.
bool read_setup_py_extras(const fs::path& file, DependencyFile& declared);

}  // namespace gpuenv::interop
