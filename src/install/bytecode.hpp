#pragma once

#include "gpuenv/base/reporter.hpp"
#include "gpuenv/install/plan.hpp"
#include "gpuenv/os/process.hpp"
#include "gpuenv/prefix/bytecode.hpp"

namespace gpuenv::install {

/// Carries bytecode from one generation to the next, by way of the store. A standalone prefix takes no part in that, so
/// that its content depends on its lockfile alone.
class BytecodeExchange {
 public:
  /// The store must have been filled for `plan`.
  BytecodeExchange(const InstallPlan& plan, PackageSource& packages);

  /// Saves what the replaced generation has compiled. A rebuild or a repair drops what the store has instead, since
  /// nothing can show whether that is damaged.
  void prepare() const;
  void restore(const fs::path& root) const;
  void save(const fs::path& root) const;

 private:
  const InstallPlan& plan_;
  std::string python_minor_;
  prefix::BytecodeDirectories directories_;
};

/// Compiles the bytecode of Python's library and of all packages. Users who cannot write to the prefix would otherwise
/// compile each module at each start. `target` must have a Python.
void compile_bytecode(const fs::path& root, const lock::Target& target, const os::Environment& environment,
                      Reporter& reporter);

}  // namespace gpuenv::install
