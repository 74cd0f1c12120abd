// These checks run in the environment's Python, and use the framework as a program would.
#pragma once

#include "context.hpp"

namespace gpuenv::verify {

struct Framework {
  std::string name;
  std::string version;
  std::string module;
  std::string code;  // This is the `verify` code of its recipe, and is empty if there is no recipe.
};

/// An `Import` is what was learned by importing a framework. `file` is the `__file__` of its module.
struct Import {
  Check check;
  std::vector<fs::path> loaded;        // These libraries were in the process after the import.
  std::optional<NumericVersion> cuda;  // The framework says that it was built with this CUDA.
  fs::path file;
  std::optional<ImportFailure> failure;
};
/// Runs the `framework` check, which imports the framework. With `needs_cuda`, a build for the CPU fails the check.
Import check_import(const Context& context, const Framework& framework, bool needs_cuda);
/// Runs the check `framework-gpu`, and `framework-xla` if the recipe has code for it.
std::vector<Check> check_computations(Context& context, const Framework& framework, const Check& imported);
/// Checks that Python starts. In an environment with a framework, the import shows that already.
Check check_python(const Context& context, const std::string& minor);

}  // namespace gpuenv::verify
