#pragma once

#include "import/dependency_file.hpp"

namespace gpuenv::interop {

/// Adds the `extras_require` of a setup.py or a setup.cfg, or else that of the other of the two beside it. Neither need
/// exist. Returns whether one of them has it.
bool read_setup_extras(const fs::path& file, DependencyFile& declared);

}  // namespace gpuenv::interop
