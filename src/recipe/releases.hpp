#pragma once

#include "gpuenv/recipe/recipe.hpp"

namespace gpuenv::recipe {

/// Fills in `releases` and `unknown`. The recipe has its name, kind, projects and source by now.
void read_releases(const Value& document, Recipe& recipe);

/// Items of a list, or words of one line.
Strings read_words(const Value& list);
Strings read_projects(const Value& list);
python::Range read_range(const Value& value);
/// All but the releases.
Recipe read_heading(const Value& document);

}  // namespace gpuenv::recipe
