#pragma once

#include "search.hpp"

namespace gpuenv::resolve {

/// What frameworks and components have in common. The candidates are builds of a recipe's releases,
/// newest first.
class RecipeNode : public Node {
 public:
  [[nodiscard]] std::string name() const override { return recipe_.title; }
  [[nodiscard]] std::size_t size() const override { return releases_.size(); }
  [[nodiscard]] std::string version(std::size_t candidate) const override;
  [[nodiscard]] std::string qualifier(const CandidateSet& candidates) const override;
  void introduce() override;

  [[nodiscard]] const recipe::Recipe& recipe() const { return recipe_; }
  [[nodiscard]] const recipe::Release& release(std::size_t candidate) const { return *releases_.at(candidate); }
  /// False for the candidate that stands for every release that the recipe does not list.
  [[nodiscard]] bool is_known(std::size_t candidate) const { return releases_.at(candidate) != &recipe_.unknown; }
  /// The known releases that have a version in `range`.
  [[nodiscard]] CandidateSet overlapping(const python::Range& range) const;

 protected:
  RecipeNode(Search& search, const recipe::Recipe& recipe, std::vector<const recipe::Release*> releases)
      : Node(search), recipe_(recipe), releases_(std::move(releases)), costly_(releases_.size()) {}

  /// True the first time for each text.
  bool is_news(const std::string& text) { return stated_.insert(text).second; }
  /// Makes every release that uses `component` as `candidate` does need it.
  void state_use(std::size_t candidate, const std::string& component);
  /// Forbids `candidates` until a proof shows that nothing works without them.
  void state_cost(const CandidateSet& candidates, const std::string& statement, const std::string& cause);
  /// Those that have a cost, tolerated or not.
  [[nodiscard]] const CandidateSet& costly() const { return costly_; }
  /// Writes down the needs and costs of a release, and begins its entry.
  Choice record_fit(std::size_t candidate, Draft& draft) const;

 private:
  [[nodiscard]] gpu::Needs needs(const recipe::Release& release) const;

  const recipe::Recipe& recipe_;
  std::vector<const recipe::Release*> releases_;
  CandidateSet costly_;
  std::set<std::string> stated_;
};

inline std::string recipe_key(const std::string& name) {
  return "recipe " + name;
}

}  // namespace gpuenv::resolve
