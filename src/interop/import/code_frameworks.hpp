#pragma once

#include <vector>

#include "gpuenv/recipe/index.hpp"

namespace gpuenv::interop {

struct CodeFramework {
  const recipe::Recipe* recipe = nullptr;
  Location where;  // This is an import of it.
  /// The code cannot do without it. Otherwise only optional code or a small share of the code imports it.
  bool is_needed = false;
};

/// Finds the frameworks that the code under `directory` imports, with the most important first, which is always needed.
std::vector<CodeFramework> frameworks_in_code(const fs::path& directory, const recipe::RecipeIndex& recipes);

}  // namespace gpuenv::interop
