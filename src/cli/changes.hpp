// Shows how the packages of two lockfiles differ.
#pragma once

#include "gpuenv/lock/lockfile.hpp"

namespace gpuenv::cli {

/// Lists the targets of both lockfiles, beginning with those of `after`.
Strings target_names(const lock::Lockfile& before, const lock::Lockfile& after);
/// Returns an empty list for a target that the lockfile lacks.
const std::vector<lock::Package>& packages_of(const lock::Lockfile& lock, const std::string& target);

/// Returns the JSON list `changes`, which has an entry for each package that differs in each target.
Value changes_json(const lock::Lockfile& before, const lock::Lockfile& after);
/// Prints a line for each package that was added, removed or changed. It prints nothing if `before` is empty.
void print_changes(const std::vector<lock::Package>& before, const std::vector<lock::Package>& after);

}  // namespace gpuenv::cli
