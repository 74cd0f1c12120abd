#pragma once

#include "linker.hpp"

namespace gpuenv::prefix {

/// Adds a symlink to libpython beside each of a framework's modules that is linked against it.
void link_libpython(Linker& linker, const lock::Target& target);

}  // namespace gpuenv::prefix
