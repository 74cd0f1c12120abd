// A solver that only looks for some solution will walk a package back by years to keep an earlier decision. That is how
// the newest Python gets accelerate 0.0.1, the last release that needs no PyTorch. This finds such packages.
#pragma once

#include "pypi/context.hpp"

namespace gpuenv::resolve {

/// A package that the manifest names, and that got an older release than it would have had by itself.
struct HeldBack {
  std::string name;  // This is its name as a Python package, if it is one.
  python::Version version;
  bool is_far = false;     // The release is much older than the preferred one.
  bool by_python = false;  // The choice of Python had a part in ruling the newer releases out.
  std::string warning;     // This names the reasons, and is empty unless the fall is far.
};

std::vector<HeldBack> find_held_back(PypiContext& pypi, const Choices& solution);

}  // namespace gpuenv::resolve
