#pragma once

#include "gpuenv/resolve/search.hpp"

namespace gpuenv::resolve {

/// The releases of one package in one ecosystem. A `target` is a position among the targets of the search.
class Listing {
 public:
  virtual ~Listing() = default;

  [[nodiscard]] virtual Strings sources() const = 0;
  /// Lists the releases in the query's range, newest first and without their `fits`. If there are none, this throws
  /// Failure::no_solution.
  virtual std::vector<FoundRelease> releases() = 0;
  [[nodiscard]] virtual bool is_locked(const std::string& version, std::size_t target) const = 0;
  /// This may read a framework's own index, so it is called only for the releases that matter.
  virtual ReleaseFit judge(const std::string& version, std::size_t target) = 0;
};

}  // namespace gpuenv::resolve
