// Python projects that lie on this machine, and so can change after they were locked. Their paths are relative to
// `beside`, which is the manifest or the lockfile.
#pragma once

#include "gpuenv/lock/lockfile.hpp"
#include "gpuenv/os/process.hpp"

namespace gpuenv::distribution {

/// Returns the digest of the files that define a project. A directory that holds no project throws Failure::input.
Sha256 definition_of(const fs::path& directory);

/// Returns the digest that tells whether a project has to be built again. `files` are its source files.
Sha256 content_of(const lock::DirectoryOrigin& project, const Strings& files);

/// Gives each package that comes from a directory its absolute path and the digest of its present content.
void locate_projects(lock::Target& target, const fs::path& beside, const os::Environment& environment);

/// Returns the path of a local file or project whose name or requirements may have changed since it was locked, or an
/// empty string when there is none.
std::string changed_project(const lock::Lockfile& lockfile, const fs::path& beside);

}  // namespace gpuenv::distribution
