// Links store entries into a prefix.
#pragma once

#include "gpuenv/base/reporter.hpp"
#include "gpuenv/lock/lockfile.hpp"
#include "gpuenv/os/process.hpp"
#include "gpuenv/prefix/entry_of.hpp"
#include "gpuenv/prefix/link_mode.hpp"

namespace gpuenv::prefix {

/// Fills the empty directory `prefix`, which must lie at its final path. It installs the conda packages, runs their
/// post-link scripts under `environment`, installs the wheels, and adds CUDA_HOME and gpuenv's hooks for Python.
void install(const fs::path& prefix, const lock::Target& target, const EntryOf& entry_of, LinkMode link_mode,
             const os::Environment& environment, Reporter& reporter);

/// Returns the conda packages, each after those that it depends on.
std::vector<const lock::Package*> in_dependency_order(const std::vector<lock::Package>& packages);
/// Returns the conda packages that `python` needs to run, itself included.
std::vector<lock::Package> python_closure(const std::vector<lock::Package>& packages);

/// Throws Failure::input if the path has a character that would break a search path or a package's scripts.
void require_usable_path(const fs::path& directory);

}  // namespace gpuenv::prefix
