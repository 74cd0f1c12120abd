// A framework may run on a Python on which one of its main features does not, as with torch.compile.
#pragma once

#include "stack/recipe_package.hpp"

namespace gpuenv::resolve {

struct PythonPreference {
  std::string framework;
  python::Range releases;
  python::Range python;
  std::string feature;
};

/// Lists the rows of recipes/internal/versions.yaml that apply to the frameworks that have been decided.
std::vector<const PythonPreference*> python_preferences(const StackContext& stack, const Choices& so_far);

}  // namespace gpuenv::resolve
