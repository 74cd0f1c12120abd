#pragma once

#include "builds.hpp"
#include "recipe_node.hpp"

namespace gpuenv::resolve {

/// A framework. After the builds that suit the target comes one candidate for all unlisted releases.
class FrameworkNode final : public RecipeNode {
 public:
  FrameworkNode(Search& search, const recipe::Recipe& recipe);

  [[nodiscard]] Stage stage() const override { return Stage::framework; }
  void introduce() override;
  std::size_t choose(const CandidateSet& allowed, const Choices& so_far) override;
  void examine(std::size_t candidate, const Choices& so_far) override;
  void record(std::size_t candidate, const Choices& solution, Draft& draft) override;

  [[nodiscard]] CandidateSet unknown_releases() const { return only(size() - 1); }
  /// The known builds in which `project` could meet `wanted`.
  [[nodiscard]] CandidateSet meeting(const std::string& project, const python::SpecifierSet& wanted) const;
  [[nodiscard]] CandidateSet holding(const Published& wheel) const;
  /// The builds that an extra asks for, as `cuda12_pip` does for cuda12.cudnn89. All, if it names none.
  [[nodiscard]] CandidateSet named_by(const std::string& extra) const;

 private:
  void state_python(std::size_t candidate);
  void state_components(std::size_t candidate);
  void state_wish(std::size_t candidate, const manifest::FrameworkWish& wish);
  void state_requirements(std::size_t candidate);
  void record_part(std::size_t candidate, Choice& choice, Draft& draft) const;
  void record_costs(std::size_t candidate, const Choice& choice, const Choices& solution, Draft& draft) const;
};

inline FrameworkNode& framework_node(Search& search, const std::string& name) {
  return search.node<FrameworkNode>(recipe_key(name), search.problem().book().recipe(name));
}

struct ChosenFramework {
  const FrameworkNode& node;
  std::size_t candidate = 0;
  [[nodiscard]] const recipe::Release& release() const { return node.release(candidate); }
};
std::vector<ChosenFramework> chosen_frameworks(const Search& search, const Choices& so_far);

/// "needs numpy<2 (it is compiled against NumPy 1)".
std::string rule_of(const recipe::Constraint& constraint);
/// Makes each recipe apply to its packages, whatever brings them in.
void attach_recipes(Search& search);

}  // namespace gpuenv::resolve
