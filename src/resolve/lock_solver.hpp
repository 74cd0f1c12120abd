#pragma once

#include "older_python.hpp"
#include "pypi/direct_packages.hpp"

namespace gpuenv::resolve {

/// Solves the stack together with real packages. One object serves all targets of a manifest and the environments of
/// their builds, so that each file is examined once.
class LockSolver {
 public:
  LockSolver(distribution::MetadataProvider& metadata, Reporter& reporter);
  LockSolver(const LockSolver&) = delete;
  LockSolver& operator=(const LockSolver&) = delete;

  /// A conflict throws Failure::no_solution.
  Resolution solve(const ResolveRequest& request);

 private:
  Trial solve_once(const ResolveRequest& request);

  distribution::MetadataProvider& metadata_;
  Reporter& reporter_;
  Distributions distributions_;
  DirectPackages direct_;
};

}  // namespace gpuenv::resolve
