// Files that gpuenv adds to an environment's Python.
#pragma once

#include "gpuenv/prefix/layout.hpp"
#include "linker.hpp"

namespace gpuenv::prefix {

/// Lets a Python that was started without activation find the environment's GPU libraries.
void add_startup_hook(Linker& linker, const lock::Target& target, const PythonLayout& python);
/// Makes Python take a lease on its generation, however it was started.
void add_lease_hook(Linker& linker, const PythonLayout& python);
/// Makes pip refuse to replace the packages of the GPU stack.
void add_pip_guard(Linker& linker, const lock::Target& target);

}  // namespace gpuenv::prefix
