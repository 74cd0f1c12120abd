#pragma once

#include <map>
#include <vector>

#include "gpuenv/solver/candidate_set.hpp"

namespace gpuenv::resolve {

/// A package's candidates in groups of equal preference. It is worked out once, so that a choice does not have to look
/// at every candidate again after each one that the solver rejects.
class Ranking {
 public:
  /// The candidates with the least `demerit(candidate)` are the best.
  template <class Demerit>
  static Ranking by(std::size_t universe, Demerit demerit) {
    std::map<decltype(demerit(universe)), solver::CandidateSet> groups;
    for (std::size_t i = 0; i < universe; ++i) groups.try_emplace(demerit(i), universe).first->second.insert(i);
    Ranking ranking;
    for (auto& group : groups) ranking.groups_.push_back(std::move(group.second));
    return ranking;
  }

  /// Narrows `allowed` to its best candidates.
  [[nodiscard]] solver::CandidateSet best_of(const solver::CandidateSet& allowed) const {
    for (const solver::CandidateSet& group : groups_) {
      if (group.intersects(allowed)) return group & allowed;
    }
    return allowed;
  }

 private:
  std::vector<solver::CandidateSet> groups_;
};

}  // namespace gpuenv::resolve
