#pragma once

#include <functional>
#include <unordered_map>

#include "gpuenv/base/text.hpp"
#include "gpuenv/solver/candidate_set.hpp"

namespace gpuenv::resolve {

/// One list of specs, such as `depends`, for each build of a package. It finds the builds that share a line.
class BuildLines {
 public:
  /// The lists that this returns must stay where they are.
  using LinesOf = std::function<const Strings&(std::size_t build)>;

  BuildLines() = default;
  BuildLines(std::size_t builds, LinesOf lines_of) : builds_(builds), lines_of_(std::move(lines_of)) {}

  [[nodiscard]] const Strings& of(std::size_t build) const { return lines_of_(build); }
  /// `line` must be in the list of some build.
  solver::CandidateSet builds_with(const std::string& line);

 private:
  std::size_t builds_ = 0;
  LinesOf lines_of_;
  std::size_t searches_ = 0;
  std::unordered_map<std::string_view, solver::CandidateSet> by_line_;
};

}  // namespace gpuenv::resolve
