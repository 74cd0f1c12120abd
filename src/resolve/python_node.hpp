// Python itself: conda's builds of it, or in a plan, its minor versions.
#pragma once

#include "search.hpp"

namespace gpuenv::resolve {

/// Makes `fact`'s subject need a Python in `range`. A fact without a subject is a wish.
void require_python(Search& search, Fact fact, const python::Range& range);

}  // namespace gpuenv::resolve
