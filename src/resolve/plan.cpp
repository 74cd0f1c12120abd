#include "gpuenv/resolve/plan.hpp"

#include <algorithm>

#include "plan_solver.hpp"
#include "stack/known_packages.hpp"
#include "suggestions.hpp"

namespace gpuenv::resolve {
namespace {

/// Looks for a conflict of the frameworks and CUDA alone. One that holds whatever the manifest's other lines say is the
/// more useful answer.
std::optional<Plan> simplest_conflict(const ResolveRequest& request) {
  ResolveRequest simpler = request;
  simpler.only_cuda = true;
  simpler.requirements.python.reset();
  simpler.requirements.components.clear();
  Plan plan = solve_plan(simpler);
  if (const manifest::ComponentRequirement* cuda = request.component(cuda_name); !plan.conflict && cuda != nullptr) {
    simpler.requirements.components.emplace(cuda_name, *cuda);
    plan = solve_plan(simpler);
  }
  return plan.conflict ? std::optional(std::move(plan)) : std::nullopt;
}

std::vector<Choice> requested_stack(const ResolveRequest& request) {
  const manifest::Requirements& requirements = request.requirements;
  std::vector<Choice> stack;
  for (const manifest::FrameworkRequirement& requested : requirements.frameworks) {
    const std::string& title = request.recipes().recipe(requested.recipe).title;
    stack.push_back({requested.recipe, title, requested.version.range.text, true});
  }
  if (requirements.python) stack.push_back({"python", "Python", requirements.python->range.text});
  for (const auto& [name, requested] : requirements.components) {
    if (requested.enabled) stack.push_back({name, request.recipes().recipe(name).title, requested.version.range.text});
  }
  return stack;
}

}  // namespace

Plan plan(const manifest::Manifest& manifest, const manifest::Target& target) {
  ResolveRequest request = ResolveRequest::of(manifest, target);
  promote_frameworks(request);
  Plan result = solve_plan(request);
  if (!result.conflict) return result;
  if (auto simpler = simplest_conflict(request)) result = std::move(*simpler);
  result.stack = requested_stack(request);
  result.suggestions = suggestions(request, result.cause);
  for (const Suggestion& each : result.suggestions) result.conflict = result.conflict->with_hint(each.text);
  return result;
}

std::string describe(const std::vector<Choice>& stack) {
  Strings frameworks;
  Strings others;
  for (const Choice& choice : stack) {
    (choice.is_framework ? frameworks : others).emplace_back(trim(choice.title + " " + choice.version));
  }
  return listed(frameworks) + (frameworks.empty() || others.empty() ? "" : " with ") + listed(others);
}

}  // namespace gpuenv::resolve
