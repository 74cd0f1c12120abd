#include "stack/known_packages.hpp"

#include <algorithm>
#include <limits>
#include <utility>

#include "gpuenv/python/interpreter.hpp"
#include "stack/component.hpp"
#include "stack/extensions.hpp"
#include "stack/framework.hpp"

namespace gpuenv::resolve {
namespace {

/// Tells whether a marker holds for every Python 3 that the manifest allows.
bool always_holds(const python::Marker& marker, const ResolveRequest& request) {
  const auto& asked = request.requirements.python;
  return std::ranges::all_of(request.recipes().pythons(), [&](const NumericVersion& minor) {
    const bool is_allowed = asked ? asked->range.overlaps(minor) : minor.part(0) > 2;
    const python::Interpreter python{.version = python::Version::of(minor), .platform = request.host.platform};
    return !is_allowed || marker.evaluate(python.markers());
  });
}

/// torchvision 0.15 stands for the releases of torch that go with it, and jax[cuda12] for the builds of that name.
void add_companion(StackContext& stack, const recipe::Recipe& recipe, const manifest::PypiRequirement& requested) {
  const std::string package = requested.requirement.project();
  const FrameworkPackage& framework = framework_package(stack, recipe.name);
  CandidateSet wanted = framework.meeting(package, requested.requirement.specifiers) &
                        framework.where([&](std::size_t i) { return has_package(framework.release(i), package); });
  if (!framework.all_have_cpu_fallbacks(wanted)) wanted = wanted & ~framework.cpu_fallbacks();
  if (wanted.empty()) return;
  for (const std::string& extra : requested.requirement.extras) wanted = wanted & framework.named_by(extra);

  const Because kind = contains(recipe.projects, package) ? Because::requested : Because::requested_companion;
  Reason reason = asked_at(requested.where, kind, {requested.requirement.brief()});
  reason.related = wanted;
  const bool is_named = std::ranges::any_of(stack.request.requirements.frameworks,
                                            [&](const auto& each) { return each.recipe == recipe.name; });
  stack.provider.require(std::move(reason), framework, is_named ? wanted | framework.unknown_releases() : wanted);
}

/// Tells whether every release that `requirement` allows is a CPU build, as those of tensorflow==1.5 are.
bool is_only_for_cpu(const recipe::Recipe& recipe, const python::Requirement& requirement) {
  bool found = false;
  for (const recipe::Release& build : recipe.releases) {
    if (!contains(build.projects, requirement.project()) || !requirement.specifiers.overlaps(build.series)) continue;
    if (!build.is_cpu_fallback()) return false;
    found = true;
  }
  return found;
}

/// Tells whether every version of `series` is in `range`.
bool covers(const python::Range& range, const NumericVersion& series) {
  python::Version last = python::Version::of(series);
  last.release.push_back(std::numeric_limits<std::uint32_t>::max());
  return range.contains(python::Version::of(series)) && range.contains(last);
}

/// Rules out the releases of a framework whose own constraints contradict `requested`.
void add_contradictions(StackContext& stack, const recipe::Recipe& recipe, const manifest::PypiRequirement& requested) {
  for (const recipe::Constraint& constraint : recipe.constraints) {
    if (constraint.requirement.project() != requested.requirement.project() || constraint.omitted ||
        !constraint.beside.empty()) {
      continue;
    }
    if (!constraint.forbidden &&
        (constraint.requirement.specifiers & requested.requirement.specifiers).is_satisfiable()) {
      continue;
    }
    const FrameworkPackage& framework = framework_package(stack, recipe.name);
    Reason reason = reason_for(constraint);
    reason.subject = &framework;
    reason.versions = framework.where([&](std::size_t i) {
      return framework.is_known(i) && covers(constraint.releases, framework.release(i).series);
    });
    reason.arguments.insert(reason.arguments.end(), {requested.where.str(), requested.requirement.brief()});
    stack.provider.forbid(std::move(reason));
  }
}

/// Makes the request unsatisfiable if no release of the extension that `requested` allows can run on the target.
void add_extension(StackContext& stack, const manifest::PypiRequirement& requested) {
  const recipe::Extension* extension = stack.request.recipes().extension(requested.requirement.project());
  if (extension == nullptr || requested.requirement.marker) return;
  std::optional<Reason> misfit;
  for (const recipe::Extension::Release& release : extension->releases) {
    if (!(requested.requirement.specifiers & release.versions.specifiers).is_satisfiable()) continue;
    misfit = extension_misfit(release, stack.request.host);
    if (!misfit) return;
  }
  if (!misfit) return;
  misfit->kind =
      misfit->kind == Because::needs_gpu ? Because::requested_gpu_extension : Because::requested_newer_extension;
  misfit->arguments.insert(misfit->arguments.begin(), requested.requirement.brief());
  misfit->where = requested.where;
  const ComponentPackage& cuda = component_package(stack, cuda_name);
  stack.provider.require(std::move(*misfit), cuda, cuda.none());
}

}  // namespace

void promote_frameworks(ResolveRequest& request) {
  manifest::Requirements& requirements = request.requirements;
  const bool conda_may_provide = !requirements.conda.empty();
  for (manifest::PypiRequirement& requested : std::exchange(requirements.pip, {})) {
    const auto& marker = requested.requirement.marker;
    if (conda_may_provide || (marker && !always_holds(*marker, request)) || !requested.source.empty()) continue;
    const std::string package = requested.requirement.project();
    const recipe::Recipe* recipe = request.recipes().framework(package);
    if (recipe == nullptr || !contains(recipe->projects, package) || is_only_for_cpu(*recipe, requested.requirement)) {
      requirements.pip.push_back(std::move(requested));
      continue;
    }
    const python::SpecifierSet versions = std::exchange(requested.requirement.specifiers, {});
    const bool is_named =
        std::ranges::any_of(requirements.frameworks, [&](const auto& each) { return each.project == package; });
    if (!is_named || !versions.clauses.empty()) {
      requirements.frameworks.push_back({recipe->name, package, {{versions, versions.str()}, requested.where}});
    }
    if (!requested.requirement.extras.empty()) requirements.pip.push_back(std::move(requested));
  }
}

void add_known_packages(StackContext& stack) {
  const ResolveRequest& request = stack.request;
  for (const manifest::PypiRequirement& requested : request.requirements.pip) {
    const std::string package = requested.requirement.project();
    if (const recipe::Recipe* recipe = framework_of(request, package)) add_companion(stack, *recipe, requested);
    if (request.manifest.overrides.contains(package)) continue;
    for (const manifest::FrameworkRequirement& framework : request.requirements.frameworks) {
      add_contradictions(stack, request.recipes().recipe(framework.recipe), requested);
    }
  }
  for (const manifest::PypiRequirement& requested : request.requirements.pip) add_extension(stack, requested);
}

}  // namespace gpuenv::resolve
