#include "search.hpp"

#include <utility>

#include "distributions.hpp"
#include "gpuenv/os/process.hpp"
#include "interpreters.hpp"

namespace gpuenv::resolve {

Search::Search(const Problem& problem, Lessons& lessons, Distributions* distributions)
    : problem_(problem), lessons_(lessons), distributions_(distributions) {}

Search::~Search() = default;

Catalog& Search::catalog() const {
  return distributions_->services().catalog;
}

Interpreters& Search::interpreters() {
  if (!interpreters_) interpreters_ = std::make_unique<Interpreters>(conda_node(*this, "python"), problem_.host);
  return *interpreters_;
}

Node* Search::find(const std::string& key) const {
  const auto found = by_key_.find(key);
  return found == by_key_.end() ? nullptr : found->second;
}

Node& Search::add(const std::string& key, std::unique_ptr<Node> node) {
  node->id = nodes_.size();
  Node& added = *nodes_.emplace_back(std::move(node));
  by_key_[key] = &added;
  added.introduce();
  while (waiting_.contains(key)) waiting_.extract(waiting_.lower_bound(key)).mapped()();
  return added;
}

void Search::when_present(const std::string& key, std::function<void()> action) {
  if (by_key_.contains(key)) {
    action();
  } else {
    waiting_.emplace(key, std::move(action));
  }
}

void Search::forbid(Fact fact, std::vector<Term> others) {
  if (fact.subject != nullptr) others.insert(others.begin(), fact.subject->in(fact.versions));
  news_.push_back({std::move(others), facts_.size()});
  facts_.push_back(std::move(fact));
}

void Search::require(Fact fact, const Node& object, const CandidateSet& wanted, std::vector<Term> conditions) {
  fact.object = &object;
  fact.wanted = wanted;
  conditions.push_back(object.not_in(wanted));
  forbid(std::move(fact), std::move(conditions));
}

solver::Result Search::run() {
  return solver::solve(*this, std::exchange(news_, {}));
}

int Search::urgency(solver::PackageId package, const CandidateSet& allowed) {
  constexpr int room_in_a_stage = 100;
  return static_cast<int>(nodes_[package]->turn(allowed)) * room_in_a_stage + nodes_[package]->precedence(allowed);
}

std::size_t Search::choose(solver::PackageId package, const CandidateSet& allowed, const Choices& so_far) {
  os::check_interrupt();
  return nodes_[package]->choose(allowed, so_far);
}

std::vector<solver::Incompatibility> Search::discover(solver::PackageId package, std::size_t candidate,
                                                      const Choices& so_far) {
  nodes_[package]->examine(candidate, so_far);
  return std::exchange(news_, {});
}

}  // namespace gpuenv::resolve
