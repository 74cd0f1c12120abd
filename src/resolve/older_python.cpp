#include "older_python.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace gpuenv::resolve {
namespace {

void add_bound(ResolveRequest& request, const std::string& name, const char* op, const std::string& version) {
  // A label such as +cu126 may not follow an ordering operator.
  if (auto bound = python::Requirement::parse(fmt::format("{}{}{}", name, op, cut(version, "+").first))) {
    request.trial_bounds.push_back(std::move(*bound));
  }
}

/// Asks for a newer release of `held` on an older Python 3. No framework may get older in exchange. Nor may another
/// requested package, unless `held` has fallen far. Returns nothing if Python is not free to move.
std::optional<ResolveRequest> trial_for(ResolveRequest request, const lock::Target& solved, const HeldBack& held) {
  const lock::Package* locked = lock::find_package(solved.packages, lock::Ecosystem::conda, "python");
  if (locked == nullptr || (request.pin(lock::Ecosystem::conda, "python") != nullptr && !held.is_far)) {
    return std::nullopt;
  }
  const python::Version python = python::Version::parse(locked->version).value_or(python::Version());
  manifest::VersionSpec older = request.requirements.python.value_or(manifest::VersionSpec());
  older.range.specifiers =
      older.range.specifiers &
      python::SpecifierSet::parse(fmt::format(">=3,<{}.{}", python.part(0), python.part(1))).value();
  if (!older.range.specifiers.is_satisfiable()) return std::nullopt;
  request.requirements.python = older;

  add_bound(request, held.name, ">", held.version.str());
  const auto is_requested = [&](const lock::Package& package) {
    const manifest::Requirements& requirements = request.requirements;
    return package.is_conda() ? std::ranges::any_of(requirements.conda,
                                                    [&](const auto& each) { return each.spec.name() == package.name; })
                              : std::ranges::any_of(requirements.pip, [&](const auto& each) {
                                  return each.requirement.project() == package.name;
                                });
  };
  for (const lock::Package& package : solved.packages) {
    if (held.is_far || !is_requested(package)) continue;
    const std::string name = package.is_conda() ? request.recipes().pypi_name_of(package.name) : package.name;
    add_bound(request, name, ">=", package.version);
  }
  for (const lock::Part& part : solved.stack) {
    if (part.is_framework()) add_bound(request, part.packages.front(), ">=", part.version);
  }
  return request;
}

}  // namespace

Trial solve_with_best_python(const ResolveRequest& request, const std::function<Trial(const ResolveRequest&)>& solve) {
  Trial best = solve(request);
  for (std::set<std::string> hopeless;;) {
    const auto held = std::ranges::find_if(
        best.held_back, [&](const HeldBack& each) { return each.by_python && !hopeless.contains(each.name); });
    if (held == best.held_back.end()) return best;
    const std::string name = held->name;
    std::optional<Trial> other;
    try {
      if (const auto trial = trial_for(request, best.resolution.target, *held)) other = solve(*trial);
    } catch (const Error& error) {
      // The trial has no solution, or one of its sources does not build.
      if (error.failure() != Failure::no_solution && error.failure() != Failure::other) throw;
    }
    if (other && other->relaxed <= best.relaxed) {
      best = std::move(*other);
    } else {
      hopeless.insert(name);
    }
  }
}

}  // namespace gpuenv::resolve
