#pragma once

#include "gpuenv/prefix/layout.hpp"
#include "linker.hpp"

namespace gpuenv::prefix {

/// Installs an unpacked wheel as pip would, with launchers for its entry points and a RECORD of the installed files.
void install_wheel(Linker& linker, const lock::Package& package, const store::Entry& entry, const PythonLayout& python);

}  // namespace gpuenv::prefix
