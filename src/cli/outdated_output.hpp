// Shows the result of `outdated`, as text or as JSON.
#pragma once

#include "gpuenv/resolve/outdated.hpp"

namespace gpuenv::cli {

/// Prints the packages that the manifest names with their reasons, and sums the dependencies up. With `in_full`, or if
/// packages were `asked` for, the dependencies are printed like the others.
void print_outdated(const std::vector<resolve::OutdatedTarget>& targets, const Strings& asked, bool in_full);
Value outdated_json(const std::vector<resolve::OutdatedTarget>& targets);

}  // namespace gpuenv::cli
