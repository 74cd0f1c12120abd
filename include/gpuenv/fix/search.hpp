// The loop of `create --fix`.
//
// Solving takes seconds, while installing and verifying take minutes. So each round solves its way through the remedies
// of every open problem until it has one that fits for each, and then verifies them all at once. A remedy after which
// its problem is unchanged is taken back, and the next is tried. A problem that has turned into another is progress.
#pragma once

#include <functional>
#include <optional>

#include "gpuenv/base/reporter.hpp"
#include "gpuenv/fix/remedy.hpp"
#include "gpuenv/lock/target.hpp"

namespace gpuenv::fix {

/// What came of solving the manifest with some changes.
struct Solution {
  std::optional<lock::Target> target;  // This is empty if there is no solution.
  /// There is no solution because of these, which other changes might mend. If both are empty, it is a plain conflict.
  std::vector<Problem> problems;
  Strings refusal;  // These lines say why there is no solution.
};

/// What came of installing and verifying a solution.
struct Verdict {
  std::vector<Problem> problems;
  bool passes = false;  // No check failed.
  bool is_in_use = false;
};

/// Carries out the search's attempts. Each is the manifest as the user wrote it, with all the changes of one `Remedy`.
class Project {
 public:
  virtual ~Project() = default;

  virtual Solution solve(const Remedy& changes) = 0;
  /// Installs and verifies a solution. Only if `keep` then says so are the changes written and the environment used.
  virtual Verdict install(const Remedy& changes, const std::function<bool(const Verdict&)>& keep) = 0;
};

struct SearchResult {
  bool succeeded = false;
  std::vector<Change> changes;  // After a failure, these are the changes that came nearest, and were not written.
};

inline constexpr int most_rounds = 10;

SearchResult search(Project& project, Reporter& reporter);

}  // namespace gpuenv::fix
