#pragma once

#include "pypi/context.hpp"

namespace gpuenv::resolve {

/// Warns of the packages that will be compiled, of sources that give `as-of` no dates, and of a Python on which a
/// feature of the framework does not work.
Strings version_warnings(PypiContext& pypi, const Choices& solution);

}  // namespace gpuenv::resolve
