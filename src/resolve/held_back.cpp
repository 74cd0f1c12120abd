#include "held_back.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "pypi/package.hpp"
#include "report/conflict.hpp"

namespace gpuenv::resolve {
namespace {

/// A release is much older if it is this much older, or, where there are no dates, this many versions back.
constexpr Day far_in_days = 2 * days_in_a_year;
constexpr std::size_t far_in_versions = 10;
constexpr std::size_t most_lines = 5;

bool is_about_python(const Reason* reason) {
  const std::string object = reason->object != nullptr ? reason->object->name() : "";
  return reason->cause == Cause::python_mismatch ||
         (reason->kind == Because::depends && (object == "python" || object == "python_abi"));
}

/// A candidate, and when it came out.
struct Dated {
  std::size_t candidate;
  std::optional<Day> day;
};

HeldBack describe_fall(const PypiContext& pypi, const SolverPackage& package, const CandidateSet& allowed,
                       const Dated& wanted, const Dated& chosen) {
  HeldBack held{package.name(), python::Version::parse(package.version(chosen.candidate)).value_or(python::Version())};
  std::set<std::string> skipped;
  CandidateSet best_of_each = package.none();
  for (std::size_t i = allowed.next(wanted.candidate); i < chosen.candidate; i = allowed.next(i + 1)) {
    if (skipped.insert(package.version(i)).second) best_of_each.insert(i);
  }
  held.by_python = std::ranges::any_of(pypi.provider.reasons_against(package, best_of_each), is_about_python);
  held.is_far = wanted.day && chosen.day ? *wanted.day - *chosen.day > far_in_days : skipped.size() >= far_in_versions;
  if (!held.is_far) return held;

  std::vector<const Reason*> reasons = pypi.provider.reasons_against(package, package.only(wanted.candidate));
  std::erase_if(reasons,
                [&](const Reason* reason) { return reason->subject == nullptr && reason->object == &package; });
  Strings lines = explain_rejection(pypi.request, package, wanted.candidate, reasons, most_lines);
  if (lines.empty()) lines.emplace_back("the newer releases have no wheel for this Python, and would be compiled");
  held.warning = fmt::format("{} {} is much older than {}:\n  {}", package.name(), package.version(chosen.candidate),
                             package.version(wanted.candidate), join(lines, "\n  "));
  return held;
}

/// Releases that have dropped the chosen Python do not count, since nobody on that Python expects them.
std::optional<HeldBack> check_pypi(PypiContext& pypi, PypiPackage& package, std::size_t candidate,
                                   const Choices& solution) {
  const std::string name = package.name();
  CandidateSet allowed = package.published();
  bool is_named = false;
  for (const manifest::PypiRequirement& each : pypi.request.requirements.pip) {
    const python::Requirement& requirement = each.requirement;
    if (requirement.project() != name || !package.matching(requirement.specifiers).contains(candidate)) continue;
    allowed = allowed & package.matching(requirement.specifiers);
    is_named = true;
  }
  for (const manifest::Constraint& each : pypi.request.manifest.constraints) {
    if (each.requirement.project() == name) allowed = allowed & package.matching(each.requirement.specifiers);
  }
  // A framework's packages follow the hardware, which `plan` explains.
  if (!is_named || !allowed.contains(candidate) || allowed.count() == 1 ||
      framework_of(pypi.request, name) != nullptr) {
    return std::nullopt;
  }
  allowed = (allowed & ~package.needing_newer_python(solution)) | package.only(candidate);
  const std::size_t wanted = package.preferred(allowed, solution);
  if (wanted >= candidate) return std::nullopt;
  return describe_fall(pypi, package, allowed, {wanted, package.release(wanted).day},
                       {candidate, package.release(candidate).day});
}

/// A conda package is rebuilt for years, so its versions are compared by their first builds.
std::optional<HeldBack> check_conda(PypiContext& pypi, CondaPackage& package, std::size_t candidate,
                                    const Choices& solution) {
  const auto& requested = pypi.request.requirements.conda;
  const auto named = std::ranges::find(requested, package.name(), [](const auto& each) { return each.spec.name(); });
  if (named == requested.end() || package.name() == "python") return std::nullopt;
  const CandidateSet allowed = package.matching(named->spec);
  const std::size_t wanted = package.choose(allowed, solution);
  if (package.build(wanted).version <= package.build(candidate).version || wanted > candidate) return std::nullopt;
  const auto dated = [&](std::size_t chosen) {
    std::optional<Day> first;
    for (const std::size_t i : allowed.members()) {
      if (package.version(i) == package.version(chosen)) first = earlier(first, day_of(package.build(i)));
    }
    return Dated{chosen, first};
  };
  HeldBack held = describe_fall(pypi, package, allowed, dated(wanted), dated(candidate));
  held.name = pypi.request.recipes().pypi_name_of(held.name);
  held.by_python = held.by_python && package.installs_python_package(candidate);
  return held;
}

}  // namespace

std::vector<HeldBack> find_held_back(PypiContext& pypi, const Choices& solution) {
  std::vector<HeldBack> found;
  for (const auto& [package, candidate] : pypi.provider.chosen<PypiPackage>(solution)) {
    if (auto held = check_pypi(pypi, package, candidate, solution)) found.push_back(std::move(*held));
  }
  for (const auto& [package, candidate] : pypi.provider.chosen<CondaPackage>(solution)) {
    if (auto held = check_conda(pypi, package, candidate, solution)) found.push_back(std::move(*held));
  }
  return found;
}

}  // namespace gpuenv::resolve
