// Shows the result of `search`, as text or as JSON.
#pragma once

#include "gpuenv/workflow/search.hpp"

namespace gpuenv::cli {

void print_search(const workflow::Search& search);
Value search_json(const workflow::Search& search);

}  // namespace gpuenv::cli
