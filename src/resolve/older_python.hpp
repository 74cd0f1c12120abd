// Python is decided before its packages, so the newest Python would win even if it cost a requested package years of
// releases. After a solve, each package that Python has held back therefore gets a trial solve on an older Python.
#pragma once

#include <functional>

#include "held_back.hpp"

namespace gpuenv::resolve {

/// A solution, with what is needed to compare it with another.
struct Trial {
  Resolution resolution;
  std::vector<HeldBack> held_back;
  std::size_t relaxed = 0;  // This many soft constraints had to be given up for it.
};

/// Solves the request, and then again for as long as an older Python gives a held-back package a newer release.
Trial solve_with_best_python(const ResolveRequest& request, const std::function<Trial(const ResolveRequest&)>& solve);

}  // namespace gpuenv::resolve
