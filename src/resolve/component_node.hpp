#pragma once

#include "recipe_node.hpp"

namespace gpuenv::resolve {

/// CUDA, cuDNN or NCCL: which version. Who provides it is the `SupplyNode`'s choice.
class ComponentNode final : public RecipeNode {
 public:
  ComponentNode(Search& search, const recipe::Recipe& recipe);

  [[nodiscard]] Stage stage() const override { return Stage::component; }
  [[nodiscard]] int precedence(const CandidateSet& allowed) const override;
  void introduce() override;
  std::size_t choose(const CandidateSet& allowed, const Choices& so_far) override;
  void examine(std::size_t candidate, const Choices& so_far) override;
  void record(std::size_t candidate, const Choices& solution, Draft& draft) override;

 private:
  [[nodiscard]] bool is_pinned(const recipe::Release& release) const;
  [[nodiscard]] bool has_users(const recipe::Release& release, const recipe::Release& cuda) const;
};

inline ComponentNode& component_node(Search& search, const std::string& name) {
  return search.node<ComponentNode>(recipe_key(name), search.problem().book().recipe(name));
}

/// Null while there is none.
const recipe::Release* chosen_component(const Search& search, const Choices& so_far, const std::string& name);
/// The series that one of NVIDIA's wheels has in the chosen release of its component. Nothing for other
/// projects.
std::optional<Dotted> series_of_wheel(const Search& search, const Choices& so_far, const std::string& project);
/// What compiling at run time costs `framework` beside this CUDA.
gpu::Fit compiler_fit(const Problem& problem, const recipe::Release& framework, const Dotted& cuda);
/// The version that was asked for, where that says more than the series.
std::string most_precise(const Dotted& series, const python::Range& wished);

}  // namespace gpuenv::resolve
