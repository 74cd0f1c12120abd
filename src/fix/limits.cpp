#include "gpuenv/fix/limits.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace gpuenv::fix {
namespace {

/// A line of the manifest that names a Python package.
struct Pin {
  std::string key;
  std::string text;
  python::Requirement requirement;
};

/// Leaves out a package with a source of its own, since a new line would take it from the public one.
std::vector<Pin> pins_of(const manifest::Manifest& manifest) {
  std::vector<Pin> pins;
  for (const manifest::PypiRequirement& each : manifest.requirements.pip) {
    if (each.source.empty()) pins.push_back({"pip", each.requirement.brief(), each.requirement});
  }
  for (const manifest::Constraint& each : manifest.constraints) {
    pins.push_back({"constraints", each.requirement.brief(), each.requirement});
  }
  for (const manifest::CondaRequirement& each : manifest.requirements.conda) {
    const std::string version = each.spec.field("version");
    const auto range = python::Range::parse(version.starts_with('=') ? replace_all(version, "=", "") : version);
    if (!range || !each.spec.field("channel").empty()) continue;
    pins.push_back(
        {"conda", each.spec.name() + " " + version, {.name = each.spec.name(), .specifiers = range->specifiers}});
  }
  return pins;
}

/// Tells whether a constraint holds whichever release of the framework is taken.
bool is_inescapable(const recipe::Constraint& limit, const recipe::Recipe& recipe, const python::Range& asked,
                    const std::vector<Pin>& pins) {
  const auto is_beside = [&](const Pin& pin) { return pin.requirement.project() == limit.beside; };
  return !limit.forbidden && !limit.omitted && (limit.beside.empty() || std::ranges::any_of(pins, is_beside)) &&
         (asked.specifiers & limit.releases.specifiers).is_satisfiable() &&
         std::ranges::all_of(recipe.releases, [&](const recipe::Release& build) {
           return !asked.overlaps(build.series) || limit.releases.overlaps(build.series);
         });
}

}  // namespace

std::optional<Problem> limit_problem(const manifest::Manifest& manifest) {
  const std::vector<Pin> pins = pins_of(manifest);
  for (const manifest::FrameworkRequirement& framework : manifest.requirements.frameworks) {
    const recipe::Recipe& recipe = manifest.recipes->recipe(framework.recipe);
    const std::string title = recipe.title + " " + framework.version.range.text;
    for (const recipe::Constraint& limit : recipe.constraints) {
      const std::string name = limit.requirement.project();
      if (manifest.overrides.contains(name) || !is_inescapable(limit, recipe, framework.version.range, pins)) continue;
      const std::string error = fmt::format("{} needs {} ({})", trim(title), limit.requirement.brief(), limit.reason);
      Remedy remedy;
      for (const Pin& pin : pins) {
        python::Requirement moved = pin.requirement;
        if (moved.project() != name || (moved.specifiers & limit.requirement.specifiers).is_satisfiable()) continue;
        moved.specifiers = limit.requirement.specifiers;
        remedy.changes.push_back(
            {pin.key, name, moved.str(), fmt::format("this was {}, but {}", pin.text, error), true});
      }
      if (remedy.changes.empty()) continue;
      return Problem{Problem::Kind::limit, "satisfy " + recipe.title, error, true, {remedy}};
    }
  }
  return std::nullopt;
}

}  // namespace gpuenv::fix
