#pragma once

#include <map>
#include <string>

#include "gpuenv/base/text.hpp"

namespace gpuenv::recipe {

struct ComponentOrder {
  Strings names;   // Each comes after the components that it uses.
  Strings circle;  // If no such order exists, each of these uses the next, and the last is the first again.
};

/// Sorts components topologically, and otherwise keeps the order of `names`. `uses` has an entry for each of them.
ComponentOrder order_components(Strings names, const std::map<std::string, Strings>& uses);

}  // namespace gpuenv::recipe
