#pragma once

#include "import/dependency_file.hpp"

namespace gpuenv::interop {

/// Tells whether a text is the output of `conda list --export` or of `conda list --explicit`.
bool is_conda_list(std::string_view text);
/// Adds the packages of such a file to `declared`.
void read_conda_list(const fs::path& file, DependencyFile& declared);

/// Turns the URL of a conda package into "CHANNEL::name=version=build". For any other text, it returns an empty string.
std::string spec_of_conda_url(std::string_view url);

}  // namespace gpuenv::interop
