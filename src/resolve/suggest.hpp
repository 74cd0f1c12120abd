#pragma once

#include "problem.hpp"

namespace gpuenv::resolve {

/// The nearest things that work, for a problem that has no plan. Each has been planned itself.
Strings suggestions(const Problem& problem, const std::string& cause);

/// "a", "a and b", "a, b and c".
std::string listed(const Strings& items);

}  // namespace gpuenv::resolve
