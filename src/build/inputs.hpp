// Which files of a project's directory a build may read. People keep data sets, checkpoints, logs and secrets beside
// their code. Hashing and copying those would take long, and each line of a log would call for a new build.
#pragma once

#include <array>

#include "gpuenv/build/trees.hpp"

namespace gpuenv::build {

inline constexpr std::array definition_files{"pyproject.toml", "setup.cfg", "setup.py"};

/// Takes all of `tracked`. Of `untracked` it takes source code, the customary files of a project, every top-level
/// directory that has source code in it, and whatever the build's own files name; but no logs or secrets that they do
/// not.
SourceFiles select_build_inputs(const fs::path& directory, Strings tracked, const Strings& untracked);

}  // namespace gpuenv::build
