// Writes one target of a lockfile in another tool's format.
#pragma once

#include <string>

#include "gpuenv/interop/export_input.hpp"
#include "gpuenv/lock/lockfile.hpp"

namespace gpuenv::interop {

/// Lists the values of `gpuenv export --format`, in alphabetical order.
Strings export_formats();

/// Returns the text of the export. `format` must be one of `export_formats()`.
std::string write_export(const std::string& format, const ExportInput& input);

}  // namespace gpuenv::interop
