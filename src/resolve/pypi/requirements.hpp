#pragma once

#include "pypi/context.hpp"

namespace gpuenv::resolve {

/// Adds what the manifest lists under `pip:`.
void add_pypi_requirements(PypiContext& pypi);

}  // namespace gpuenv::resolve
