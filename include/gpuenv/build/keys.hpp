// The store keeps a built wheel under its build key, which is a digest of everything that decides the wheel's content.
// A change to how keys are computed makes users build all their wheels again.
#pragma once

#include <vector>

#include "gpuenv/base/sha256.hpp"
#include "gpuenv/lock/target.hpp"

namespace gpuenv::build {

/// Returns the key of an isolated build with the conda packages `python`, which must include the interpreter.
Sha256 build_key(const lock::Package& sdist, const std::vector<lock::Package>& python);
/// Returns the key of any package of `target`. For a build inside the environment, it also covers the packages that the
/// code is compiled against.
Sha256 build_key(const lock::Package& package, const lock::Target& target);

}  // namespace gpuenv::build
