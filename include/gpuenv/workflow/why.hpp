#pragma once

#include <vector>

#include "gpuenv/lock/lockfile.hpp"

namespace gpuenv::workflow {

/// Returns the indexes of the packages that a name stands for: the packages of that name, and those of a framework or a
/// component of that name. Throws Failure::input if there are none.
std::vector<std::size_t> packages_named(const std::string& name, const lock::Target& target);

}  // namespace gpuenv::workflow
