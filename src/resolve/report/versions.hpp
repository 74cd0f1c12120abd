// How a report names sets of versions.
#pragma once

#include "core/solver_package.hpp"

namespace gpuenv::resolve {

/// Returns, for example, "numpy 1.19.5", "numpy 1.19.4 or 1.19.5", "numpy 1.16.0 to 1.19.5" or "PyTorch 2.1 (cu118)".
std::string describe(const SolverPackage& package, const CandidateSet& versions);

/// Returns a hint that names the version most like `typed`, which may have operators in front.
std::string nearest_versions(const SolverPackage& package, std::string_view typed);

}  // namespace gpuenv::resolve
