#pragma once

#include <optional>
#include <vector>

#include "gpuenv/solver/term.hpp"

namespace gpuenv::solver {

/// The candidate that is chosen for each package, as a position in the package's list of candidates.
class Choices {
 public:
  [[nodiscard]] std::optional<std::size_t> of(PackageId package) const {
    return package < chosen_.size() ? chosen_[package] : std::nullopt;
  }
  void set(PackageId package, std::optional<std::size_t> candidate) {
    if (package >= chosen_.size()) chosen_.resize(package + 1);
    chosen_[package] = candidate;
  }

 private:
  std::vector<std::optional<std::size_t>> chosen_;
};

}  // namespace gpuenv::solver
