#pragma once

#include "gpuenv/recipe/recipe.hpp"

namespace gpuenv::recipe {

/// Reads all of a framework's or a component's recipe except its releases, which are most of the work.
Recipe read_heading(const Value& document);

}  // namespace gpuenv::recipe
