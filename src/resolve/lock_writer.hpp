#pragma once

#include "pypi/context.hpp"
#include "vendor/archives.hpp"

namespace gpuenv::resolve {

/// Turns a solution into a lockfile's target, which has no name yet. This is the only code that puts one together.
Resolution write_target(PypiContext& pypi, const VendorArchives& vendor, const Choices& solution, Reporter& reporter);

}  // namespace gpuenv::resolve
