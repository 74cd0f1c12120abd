// What the export formats that list packages share.
#pragma once

#include <string>

#include "gpuenv/interop/export_input.hpp"

namespace gpuenv::interop {

/// Reports the packages that a format leaves out, given whether it holds conda packages and Python packages. No such
/// format holds NVIDIA's archives.
void report_omissions(const ExportInput& input, bool has_conda, bool has_pip);

/// Returns the line of a requirements file that installs exactly this Python package.
std::string requirement_of(const lock::Package& package);

/// Returns pip's options for the indexes other than PyPI that the target's packages come from.
Strings index_options(const ExportInput& input);

/// Tells whether the package's `sha256` is that of a file. The digest of a directory or a git checkout is gpuenv's own,
/// and no other tool could check it.
bool has_file_hash(const lock::Package& package);

/// Writes `text` as a double-quoted string that is valid in both TOML and YAML.
std::string in_quotes(const std::string& text);

}  // namespace gpuenv::interop
