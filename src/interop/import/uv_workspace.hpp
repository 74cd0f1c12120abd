#pragma once

#include <vector>

#include "import/toml_file.hpp"

namespace gpuenv::interop {

/// Returns the root of the uv workspace that the project belongs to, followed by its members. The list is empty for a
/// project outside any workspace.
std::vector<TomlFile> workspace_of(const TomlFile& project);

}  // namespace gpuenv::interop
