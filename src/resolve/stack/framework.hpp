#pragma once

#include "stack/builds.hpp"
#include "stack/recipe_package.hpp"

namespace gpuenv::resolve {

/// A framework. Its candidates are the builds that suit the target, and last one that stands for all the releases that
/// its recipe does not list.
class FrameworkPackage final : public RecipePackage {
 public:
  static constexpr PackageKind kind = PackageKind::framework;

  FrameworkPackage(StackContext& stack, const recipe::Recipe& recipe);

  [[nodiscard]] Priority priority(const CandidateSet& /*allowed*/) const override { return {Stage::framework}; }
  std::size_t choose(const CandidateSet& allowed, const Choices& so_far) override;
  void add_constraints() override;
  void add_dependencies(std::size_t candidate, const Choices& so_far) override;

  [[nodiscard]] CandidateSet unknown_releases() const { return only(size() - 1); }
  /// Returns the known builds in which `package` could satisfy `wanted`.
  [[nodiscard]] CandidateSet meeting(const std::string& package, const python::SpecifierSet& wanted) const;
  /// Returns the CPU builds that a target with a GPU takes if nothing else works.
  [[nodiscard]] CandidateSet cpu_fallbacks() const;
  /// Tells whether there are `builds`, and the series of each has such a fallback.
  [[nodiscard]] bool all_have_cpu_fallbacks(const CandidateSet& builds) const;
  /// Returns the known builds that `wheel` belongs to.
  [[nodiscard]] CandidateSet holding(const Published& wheel) const;
  /// Returns the builds that an extra asks for, as `cuda12_pip` does for cuda12.cudnn89, or all if it names none.
  [[nodiscard]] CandidateSet named_by(const std::string& extra) const;

 private:
  [[nodiscard]] std::optional<std::size_t> choose_pinned(const CandidateSet& allowed, const lock::Package& pin) const;
  [[nodiscard]] CandidateSet of_the_day(const CandidateSet& allowed) const;
  void add_python(std::size_t candidate);
  void add_components(std::size_t candidate);
};

inline FrameworkPackage& framework_package(StackContext& stack, const std::string& name) {
  return stack.provider.get<FrameworkPackage>(name, stack, stack.request.recipes().recipe(name));
}

/// Returns the reason for one of a framework's own bounds on another package, without a subject.
Reason reason_for(const recipe::Constraint& constraint);

}  // namespace gpuenv::resolve
