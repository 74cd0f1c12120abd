#include "core/dependency_provider.hpp"

#include <utility>

#include "gpuenv/os/process.hpp"

namespace gpuenv::resolve {

SolverPackage* DependencyProvider::find(const PackageKey& key) const {
  const auto found = by_key_.find(key);
  return found == by_key_.end() ? nullptr : found->second;
}

SolverPackage& DependencyProvider::add(const PackageKey& key, std::unique_ptr<SolverPackage> package) {
  SolverPackage& added = *package;
  added.id = packages_.size();
  packages_.push_back({key.kind, std::move(package)});
  by_key_[key] = &added;
  added.add_constraints();
  while (waiting_.contains(key)) waiting_.extract(waiting_.lower_bound(key)).mapped()();
  return added;
}

void DependencyProvider::when_present(const PackageKey& key, std::function<void()> action) {
  if (by_key_.contains(key)) {
    action();
  } else {
    waiting_.emplace(key, std::move(action));
  }
}

void DependencyProvider::forbid(Reason reason, std::vector<Term> others) {
  if (reason.subject != nullptr) others.insert(others.begin(), reason.subject->in(reason.versions));
  pending_.push_back({std::move(others), reasons_.size()});
  reasons_.push_back(std::move(reason));
}

void DependencyProvider::require(Reason reason, const SolverPackage& object, const CandidateSet& wanted,
                                 std::vector<Term> conditions) {
  reason.object = &object;
  reason.wanted = wanted;
  conditions.push_back(object.not_in(wanted));
  forbid(std::move(reason), std::move(conditions));
}

void DependencyProvider::discourage(const SoftConstraint& constraint, Reason reason, std::vector<Term> others) {
  if (retry_.relaxed.contains(constraint)) return;
  reason.soft_constraint = constraint;
  forbid(std::move(reason), std::move(others));
}

/// Relaxes either the last resorts among the conflict's soft constraints, or all the others. Returns whether any was.
bool DependencyProvider::relax(const std::vector<const Reason*>& conflict, bool last_resorts) {
  const std::size_t before = retry_.relaxed.size();
  for (const Reason* reason : conflict) {
    const auto& constraint = reason->soft_constraint;
    if (constraint && constraint->is_last_resort() == last_resorts) retry_.relaxed.insert(*constraint);
  }
  return retry_.relaxed.size() > before;
}

Outcome DependencyProvider::solve() {
  result_ = solver::solve(*this, std::exchange(pending_, {}));
  Outcome outcome{result_.solution};
  for (const std::size_t reason : result_.reasons) outcome.conflict.push_back(&reasons_.at(reason));
  if (relax(outcome.conflict, false) || relax(outcome.conflict, true)) throw Restart{};
  return outcome;
}

std::vector<const Reason*> DependencyProvider::reasons_against(const SolverPackage& package,
                                                               const CandidateSet& candidates) const {
  std::vector<const Reason*> reasons;
  for (const std::size_t reason : result_.reasons_against(package.id, candidates)) {
    reasons.push_back(&reasons_.at(reason));
  }
  return reasons;
}

int DependencyProvider::priority(solver::PackageId package, const CandidateSet& allowed) {
  constexpr int room_in_a_stage = 100;
  const Priority priority = packages_[package].package->priority(allowed);
  return static_cast<int>(priority.stage) * room_in_a_stage + priority.rank;
}

std::size_t DependencyProvider::choose(solver::PackageId package, const CandidateSet& allowed, const Choices& so_far) {
  os::check_interrupt();
  return packages_[package].package->choose(allowed, so_far);
}

std::vector<solver::Incompatibility> DependencyProvider::discover(solver::PackageId package, std::size_t candidate,
                                                                  const Choices& so_far) {
  // Adding dependencies creates packages, which may move the entries.
  SolverPackage& tried = *packages_[package].package;
  const auto [first, last] = rules_.equal_range(packages_[package].kind);
  tried.add_dependencies(candidate, so_far);
  for (auto rule = first; rule != last; ++rule) rule->second(tried, candidate, so_far);
  return std::exchange(pending_, {});
}

}  // namespace gpuenv::resolve
