// Store entries to an environment.
#pragma once

#include "gpuenv/base/reporter.hpp"
#include "gpuenv/lock/lockfile.hpp"
#include "gpuenv/os/process.hpp"
#include "gpuenv/store/store.hpp"

namespace gpuenv::prefix {

/// The entry to install for a package: its own, or for a source distribution that of its wheel.
using EntryOf = std::function<store::Entry(const lock::Package&)>;

/// Fills the empty directory `prefix`, which is its final path: conda packages, their post-link scripts
/// (under `environment`), wheels, and then what the stack needs beside them.
void install(const fs::path& prefix, const lock::Target& target, const EntryOf& entry_of,
             const os::Environment& environment, Reporter& reporter);

/// The conda packages, each after those that it needs.
std::vector<const lock::Package*> in_dependency_order(const std::vector<lock::Package>& packages);
/// The conda packages that `python` needs to run, itself included.
std::vector<lock::Package> python_closure(const std::vector<lock::Package>& packages);

/// Refuses a directory under which packages or shells could not be told their path.
void require_usable_path(const fs::path& directory);

}  // namespace gpuenv::prefix
