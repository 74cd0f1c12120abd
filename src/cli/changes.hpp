// Shows how the packages of two lockfiles differ.
#pragma once

#include <functional>

#include "gpuenv/lock/graph.hpp"

namespace gpuenv::cli {

/// Lists the labels of both lockfiles' targets, beginning with those of `after`.
Strings target_labels(const lock::Lockfile& before, const lock::Lockfile& after);
/// Returns null for a target that the lockfile lacks.
const lock::Target* find_target(const lock::Lockfile& lock, const std::string& label);

/// The changes that some targets have in common.
struct SharedChanges {
  Strings targets;
  std::vector<Strings> rows;
};
/// Gathers the rows that `rows_of` gives for each label, so that each row is stated once. The rows that the most
/// targets share come first.
std::vector<SharedChanges> shared_changes(const Strings& labels,
                                          const std::function<std::vector<Strings>(const std::string&)>& rows_of);
/// Returns the heading of such a group: "All targets", or else their labels.
std::string heading_of(const SharedChanges& changes, const Strings& labels);
/// Lists the changes of one target's packages.
std::vector<lock::Change> changes_of(const lock::Lockfile& before, const lock::Lockfile& after,
                                     const std::string& label);

/// Returns the JSON list `changes`, which has an entry for each package that differs in each target.
Value changes_json(const lock::Lockfile& before, const lock::Lockfile& after);
/// Prints a line for each package that was added, removed or changed. It prints nothing if `before` is empty.
void print_changes(const std::vector<lock::Package>& before, const std::vector<lock::Package>& after);
/// Does the same for each target that both lockfiles have.
void print_changes(const lock::Lockfile& before, const lock::Lockfile& after);

}  // namespace gpuenv::cli
