#include "stack/recipe_package.hpp"

#include "stack/builds.hpp"

namespace gpuenv::resolve {

CandidateSet RecipePackage::overlapping(const python::Range& range) const {
  // The builds of one series are neighbours, so the range is tested once for each series.
  bool overlaps = false;
  return where([&](std::size_t i) {
    if (!is_known(i)) return false;
    if (i == 0 || release(i).series.str() != release(i - 1).series.str()) overlaps = range.overlaps(release(i).series);
    return overlaps;
  });
}

nvidia::Needs RecipePackage::needs(std::size_t candidate) const {
  const nvidia::TargetHost& host = stack_.request.host;
  nvidia::Needs needs = host.cpu_only
                            ? nvidia::Needs{}
                            : stack_.request.recipes().needs(recipe_, release(candidate), host.driver_platform());
  if (is_linux(host.platform)) needs.glibc = release(candidate).glibc;
  return needs;
}

void RecipePackage::add_constraints() {
  const nvidia::TargetHost& host = stack_.request.host;
  // Candidates that have the same problem share one incompatibility, and so one line of a report.
  std::map<std::string, std::pair<nvidia::Fit, CandidateSet>> misfits;
  for (std::size_t i = 0; i < size(); ++i) {
    const nvidia::Fit fit =
        host.cpu_only || suits(release(i), host) ? nvidia::fit(needs(i), host) : nvidia::no_build_for(host.platform);
    if (fit.verdict == nvidia::Verdict::works) continue;
    misfits.try_emplace(fit.problem, fit, none()).first->second.second.insert(i);
  }
  for (const auto& [problem, misfit] : misfits) {
    const auto& [fit, candidates] = misfit;
    if (fit.verdict == nvidia::Verdict::warn) {
      discourage(candidates, Because::does_not_fit, {problem}, fit.cause);
    } else {
      stack_.provider.forbid({this, candidates, Because::does_not_fit, {problem}, fit.cause});
    }
  }
}

void RecipePackage::discourage(const CandidateSet& candidates, Because kind, Strings arguments, Cause cause) {
  discouraged_ = discouraged_ | candidates;
  stack_.provider.discourage({SoftConstraint::Kind::warning, recipe_.name, cause},
                             {this, candidates, kind, std::move(arguments), cause});
}

std::vector<ChosenFramework> chosen_frameworks(const StackContext& stack, const Choices& so_far) {
  std::vector<ChosenFramework> chosen;
  for (const std::string& name : stack.request.recipes().framework_names()) {
    const auto* package = static_cast<const RecipePackage*>(stack.provider.find({PackageKind::framework, name}));
    if (const auto candidate = package != nullptr ? so_far.of(package->id) : std::nullopt) {
      chosen.push_back({*package, *candidate});
    }
  }
  return chosen;
}

const recipe::Release* chosen_component(const StackContext& stack, const Choices& so_far, const std::string& name) {
  const auto* package = static_cast<const RecipePackage*>(stack.provider.find({PackageKind::component, name}));
  return package != nullptr && so_far.of(package->id) ? &package->chosen(so_far) : nullptr;
}

}  // namespace gpuenv::resolve
