// Knows where projects keep their files. recipes/internal/import.yaml has the names.
#pragma once

#include <optional>
#include <tuple>
#include <vector>

#include "gpuenv/os/file.hpp"

namespace gpuenv::interop {

/// Orders the files that may describe an environment, with the best lowest. Any other name has no rank.
std::optional<std::tuple<bool, std::size_t, bool>> rank_of(const fs::path& file);
/// Lists the subdirectories, such as requirements/, in which a project may keep those files. They need not exist.
std::vector<fs::path> subdirectories_for_files(const fs::path& directory);

/// Returns the directory of the project that a file describes. That is its own, unless it lies in one of those
/// subdirectories at the top of a git repository.
fs::path project_directory_of(const fs::path& file);
/// Returns the path of the .python-version beside a file or else in its project's directory, which need not exist.
fs::path python_version_file_of(const fs::path& file);

}  // namespace gpuenv::interop
