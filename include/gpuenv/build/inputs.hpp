// Decides which files of a project's directory a build may read. People keep data sets, checkpoints, logs and secrets
// beside their code. Hashing and copying those would take long, and each new line of a log would cause a new build.
// recipes/internal/project-files.yaml has the patterns.
#pragma once

#include <array>

#include "gpuenv/base/text.hpp"
#include "gpuenv/os/file.hpp"

namespace gpuenv::build {

/// These files give a project its name and its requirements.
inline constexpr std::array definition_files{"pyproject.toml", "setup.cfg", "setup.py"};

/// Both lists hold paths relative to the project.
struct SourceFiles {
  Strings files;
  Strings left_out;  // These are data, logs and secrets. The path of a directory ends in a slash.
};

/// Takes all of `tracked`. Of `untracked` it takes source code, the customary files of a project, every top-level
/// directory that has source code in it, and whatever the build scripts mention. It takes logs and secrets only if the
/// build scripts mention them.
SourceFiles select_build_inputs(const fs::path& directory, Strings tracked, const Strings& untracked);

/// Keeps those of `files` whose change calls for a new build of an editable installation.
Strings compiled_files(Strings files);
/// Tells whether a source has files for a compiler, besides those of its tests, examples and documentation.
bool has_compiled_code(const Strings& files);

/// Tells whether a path is a virtual environment, a cache or the output of a build. `at_top` says that it lies directly
/// in the project's directory.
bool is_generated(const fs::path& path, bool at_top);

}  // namespace gpuenv::build
