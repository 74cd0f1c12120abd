#include "outdated/stated_holds.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "gpuenv/conda/version_spec.hpp"

namespace gpuenv::resolve {
namespace {

bool admits(const conda::MatchSpec& spec, const std::string& release) {
  const auto versions = conda::VersionSpec::parse(spec.field("version"));
  return !versions || versions->matches(conda::Version::parse(release).value());
}

bool admits(const python::SpecifierSet& specifiers, const std::string& release) {
  const auto version = python::Version::parse(release);
  return !version || specifiers.contains(*version);
}

/// A bound that does not admit the chosen version either is not in force, as when `overrides` replaces it.
bool keeps_out(const python::SpecifierSet& specifiers, const lock::Package& package, const std::string& release) {
  return admits(specifiers, package.version) && !admits(specifiers, release);
}

void add_lines(std::vector<Hold>& holds, const ResolveRequest& request, const lock::Package& package,
               const std::string& release) {
  const auto add = [&](Hold::Kind kind, const Location& where, const std::string& what) {
    const char* verb = kind == Hold::Kind::constraint ? "allows only" : "asks for";
    holds.push_back({kind, where.str(), release, {fmt::format("{} {} {}", where.str(), verb, what)}});
  };
  const manifest::Requirements& requirements = request.requirements;
  const std::string name = package.is_conda() ? request.recipes().pypi_name_of(package.name) : package.name;
  for (const manifest::CondaRequirement& each : requirements.conda) {
    if (package.is_conda() && each.spec.name() == package.name && !admits(each.spec, release)) {
      add(Hold::Kind::manifest, each.where, package.name + " " + each.spec.field("version"));
    }
  }
  if (const auto& python = requirements.python;
      python && package.name == "python" && keeps_out(python->range.specifiers, package, release)) {
    add(Hold::Kind::manifest, python->where, "Python " + python->range.text);
  }
  for (const manifest::FrameworkRequirement& each : requirements.frameworks) {
    if (contains(request.recipes().recipe(each.recipe).projects, name) &&
        !admits(each.version.range.specifiers, release)) {
      add(Hold::Kind::manifest, each.version.where, each.project + " " + each.version.range.text);
    }
  }
  for (const manifest::PypiRequirement& each : requirements.pip) {
    if (each.requirement.project() == name && !each.requirement.marker &&
        keeps_out(each.requirement.specifiers, package, release)) {
      add(Hold::Kind::manifest, each.where, each.requirement.brief());
    }
  }
  for (const manifest::Constraint& each : request.manifest.constraints) {
    if (each.requirement.project() == name && keeps_out(each.requirement.specifiers, package, release)) {
      add(Hold::Kind::constraint, each.where, each.requirement.brief());
    }
  }
}

}  // namespace

std::vector<Hold> manifest_holds(const ResolveRequest& request, const lock::Package& package,
                                 const NewerRelease& release) {
  std::vector<Hold> holds;
  add_lines(holds, request, package, release.version);
  const auto add_date = [&](Hold::Kind kind, const std::string& key, std::optional<Day> day) {
    if (lateness(release.day, day) == 0) return false;
    const std::string by = key + ": " + manifest::format_day(*day);
    holds.push_back(
        {kind,
         by,
         release.version,
         {fmt::format("{} came out on {}, after '{}'", release.version, manifest::format_day(*release.day), by)}});
    return true;
  };
  if (!add_date(Hold::Kind::exclude_newer, "exclude-newer", request.manifest.exclude_newer) &&
      preferred_day(request.as_of, package.name, std::nullopt)) {
    add_date(Hold::Kind::as_of, "as-of", request.as_of);
  }
  return holds;
}

std::optional<Hold> dependent_hold(const lock::Target& target, const lock::Package& package,
                                   const std::string& release) {
  const auto keeps_it_out = [&](const std::string& text) {
    if (package.is_conda()) {
      const auto spec = conda::spec_name(text) == package.name ? conda::MatchSpec::parse(text) : std::nullopt;
      return spec && !admits(*spec, release);
    }
    const auto requirement = python::Requirement::repair(text);
    return requirement && requirement->project() == package.name &&
           keeps_out(requirement->specifiers, package, release);
  };
  for (const lock::Package& other : target.packages) {
    if (other.ecosystem() != package.ecosystem()) continue;
    if (const auto text = std::ranges::find_if(other.depends, keeps_it_out); text != other.depends.end()) {
      const std::string sentence =
          fmt::format("{} {} needs {}", other.name, other.version, trim(cut(*text, ";").first));
      return Hold{Hold::Kind::package, other.name, release, {sentence}};
    }
  }
  return std::nullopt;
}

}  // namespace gpuenv::resolve
