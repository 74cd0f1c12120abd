#pragma once

#include "stack/context.hpp"

namespace gpuenv::resolve {

/// Python as the recipes know it, where there is no channel to ask. The candidates are minor versions, newest first.
class PythonSeriesPackage final : public SolverPackage {
 public:
  static constexpr PackageKind kind = PackageKind::python_series;

  explicit PythonSeriesPackage(const StackContext& stack);

  [[nodiscard]] std::string name() const override { return "Python"; }
  [[nodiscard]] std::size_t size() const override { return minors_.size(); }
  [[nodiscard]] std::string version(std::size_t candidate) const override { return series(candidate).str(); }
  [[nodiscard]] Priority priority(const CandidateSet& /*allowed*/) const override { return {Stage::python}; }
  std::size_t choose(const CandidateSet& allowed, const Choices& so_far) override;

  [[nodiscard]] const NumericVersion& series(std::size_t candidate) const { return minors_.at(candidate); }
  [[nodiscard]] CandidateSet overlapping(const python::Range& range) const {
    return where([&](std::size_t i) { return range.overlaps(minors_[i]); });
  }

 private:
  const StackContext& stack_;
  std::vector<NumericVersion> minors_;
};

}  // namespace gpuenv::resolve
