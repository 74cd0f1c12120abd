#pragma once

#include "search.hpp"

namespace gpuenv::resolve {

/// States all that the problem asks for.
void state_wishes(Search& search);

}  // namespace gpuenv::resolve
