#pragma once

#include "gpuenv/resolve/search.hpp"

namespace gpuenv::workflow {

/// Reads what `search` is asked for. A framework stands for its usual package. A name is conda's if `conda` is set, if
/// it has a channel, if it is Python or a component, or if the targets have it only from conda.
resolve::SearchQuery read_query(const std::string& text, bool conda, const recipe::RecipeIndex& recipes,
                                const std::vector<resolve::SearchTarget>& targets);

}  // namespace gpuenv::workflow
