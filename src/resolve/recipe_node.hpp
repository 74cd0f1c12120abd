#pragma once

#include "search.hpp"

namespace gpuenv::resolve {

/// A framework or component. Its candidates are the recipe's releases, newest first, and for a framework
/// one more that stands for every release that the recipe does not know.
class RecipeNode final : public Node {
 public:
  RecipeNode(Search& search, const recipe::Recipe& recipe) : Node(search), recipe_(recipe) {}

  [[nodiscard]] std::string name() const override { return recipe_.title; }
  [[nodiscard]] std::size_t size() const override { return recipe_.releases.size() + (is_framework() ? 1 : 0); }
  [[nodiscard]] std::string version(std::size_t candidate) const override;
  [[nodiscard]] Stage stage() const override { return is_framework() ? Stage::framework : Stage::component; }
  [[nodiscard]] int precedence(const CandidateSet& allowed) const override;
  std::size_t choose(const CandidateSet& allowed, const Choices& so_far) override;
  void examine(std::size_t candidate, const Choices& so_far) override;
  void record(std::size_t candidate, const Choices& solution, Draft& draft) override;

  /// Null for the unknown releases.
  [[nodiscard]] const recipe::Release* release(std::size_t candidate) const;
  /// The known releases that have a version in `range`.
  [[nodiscard]] CandidateSet overlapping(const python::Range& range) const;
  /// The candidate that covers a package's version, if one does.
  [[nodiscard]] std::optional<std::size_t> covering(const python::Version& version) const;
  [[nodiscard]] CandidateSet unknown_releases() const;

 private:
  [[nodiscard]] bool is_framework() const { return recipe_.kind == recipe::Recipe::Kind::framework; }
  [[nodiscard]] gpu::Needs needs(const recipe::Release& release) const;
  void state_fit(std::size_t candidate, const recipe::Release& release);
  void state_needs(std::size_t candidate, const recipe::Release& release);
  void state_packages(std::size_t candidate, const recipe::Release& release);

  const recipe::Recipe& recipe_;
  std::set<std::size_t> examined_;
};

inline std::string recipe_key(const std::string& name) {
  return "recipe " + name;
}
inline RecipeNode& recipe_node(Search& search, const std::string& name) {
  return search.node<RecipeNode>(recipe_key(name), search.problem().book().recipes().at(name));
}

/// Makes each recipe apply to its packages, whatever brings them in.
void attach_recipes(Search& search);

}  // namespace gpuenv::resolve
