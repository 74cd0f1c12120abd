#pragma once

#include "import/dependency_file.hpp"

namespace gpuenv::interop {

/// Adds what a uv.lock installs on Linux, without any extra or dependency group, to `declared`.
void read_uv_lock(const fs::path& file, DependencyFile& declared);

}  // namespace gpuenv::interop
