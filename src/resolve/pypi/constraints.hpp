// Constraints are bounds that hold if a Python package is installed, and that install nothing themselves.
#pragma once

#include "pypi/context.hpp"

namespace gpuenv::resolve {

/// Makes conda's build of a package bring the Python package into the solve, so that a constraint binds both.
void bind_conda_build(PypiContext& pypi, const std::string& name);

/// Adds the manifest's `constraints` and the request's trial bounds.
void add_constraints(PypiContext& pypi);

}  // namespace gpuenv::resolve
