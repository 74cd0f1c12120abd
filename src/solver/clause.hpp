#pragma once

#include <optional>
#include <vector>

#include "gpuenv/solver/term.hpp"

namespace gpuenv::solver {

/// An incompatibility that has at most one term for each package. It was either given by the provider, and then has a
/// `reason`, or derived during a conflict, and then has two `parents`.
struct Clause {
  std::vector<Term> terms;
  std::optional<std::size_t> reason;
  std::vector<std::size_t> parents;
};

}  // namespace gpuenv::solver
