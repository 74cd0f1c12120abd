// Sources that are directories: a project on this machine, or a commit of a git repository.
#pragma once

#include "gpuenv/base/sha256.hpp"
#include "gpuenv/os/files.hpp"
#include "gpuenv/os/process.hpp"

namespace gpuenv::build {

/// Both are relative paths.
struct SourceFiles {
  Strings files;
  Strings left_out;  // data, logs and secrets; a directory ends in a slash
};

/// What git tracks, and of the other files that it does not ignore, those that a build may read. Environments, caches
/// and the output of builds are in neither list.
SourceFiles source_files(const fs::path& directory, const os::Environment& environment);
/// Those that an editable installation must be built again for.
Strings compiled_files(Strings files);
/// Of the files that give a project its name and requirements, whatever their line ends. Nothing when it has none.
std::optional<Sha256> digest_of_definition(const fs::path& directory);

/// Clones into `directory`, with submodules, and returns the commit. An empty `ref` is the default branch.
/// What git refuses is Failure::download.
std::string check_out(const std::string& url, const std::string& ref, const fs::path& directory,
                      const os::Environment& environment);

}  // namespace gpuenv::build
