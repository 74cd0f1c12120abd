#pragma once

#include "import/document.hpp"

namespace gpuenv::interop {

/// Adds a pyproject.toml's extras and dependency groups, in the standard form or in that of uv, Poetry or PDM, and
/// marks those that the project's tool installs by default.
void read_pyproject_groups(const Document& document, DependencyFile& declared);
/// Adds the extras that a pyproject.toml leaves to requirements files, to setup.py or to setup.cfg.
void read_dynamic_extras(const Document& document, DependencyFile& declared);

}  // namespace gpuenv::interop
