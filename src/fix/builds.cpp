#include "gpuenv/fix/builds.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "bounds.hpp"
#include "gpuenv/recipe/modules.hpp"

namespace gpuenv::fix {
namespace {

/// Returns the last module that the backend did not find, or an empty string.
std::string missing_module(const build::BuildError& error) {
  std::string module;
  for (const std::string& line : error.details()) {
    if (contains(line, "No module named ")) module = replace_all(cut(line, "No module named ").second, "'", "");
  }
  return module;
}

/// Names the header or the library that the build did not find, or returns an empty string.
std::string missing_from_system(const build::BuildError& error) {
  std::string missing;
  for (const std::string& line : error.details()) {
    const auto [file, rest] = cut(cut(line, "fatal error: ").second, ": ");
    if (rest.starts_with("No such file")) missing = file;
    if (missing.empty() && contains(line, "pkg-config")) missing = "a library from pkg-config";
  }
  return missing;
}

bool is_requested(const manifest::Manifest& manifest, const std::string& name) {
  const manifest::Requirements& requested = manifest.requirements;
  return std::ranges::any_of(requested.pip, [&](const auto& each) { return each.requirement.project() == name; }) ||
         std::ranges::any_of(requested.conda, [&](const auto& each) { return each.spec.name() == name; }) ||
         std::ranges::any_of(requested.frameworks, [&](const auto& each) { return each.project == name; });
}

/// An old setup.py imports NumPy or Cython without declaring it, since pip used to run it among the installed packages.
/// Building it there also compiles it against the NumPy that it will run with.
Remedy build_beside(const Evidence& evidence, const lock::Package& source, const std::string& needed,
                    const std::string& reason) {
  Remedy remedy;
  if (!is_requested(evidence.manifest, needed)) {
    const bool is_framework = evidence.manifest.recipes->framework(needed) != nullptr;
    remedy.changes.push_back({is_framework ? "framework" : "pip", needed, needed, reason});
  }
  if (source.build.is_isolated()) remedy.changes.push_back({"build", source.name, "{isolation: false}", reason});
  remedy.unpinned = {source.name};
  return remedy;
}

}  // namespace

Problem build_problem(const Evidence& evidence, const build::BuildError& error) {
  const lock::Package& source = error.package;
  const History package = history_of(evidence, source);
  const std::string title = source.is_direct() ? source.location() : package.title();
  const std::string subject = "build " + (source.is_direct() ? title : package.name);

  const std::string module = missing_module(error);
  const std::string needed = recipe::package_of_module(module);
  if (!needed.empty() && !recipe::is_installer_package(needed) && !source.name.empty()) {
    const std::string reason = fmt::format("the build of {} imports {} without declaring it", source.name, module);
    if (Remedy remedy = build_beside(evidence, source, needed, reason); !remedy.changes.empty()) {
      return {Problem::Kind::missing_for_build, subject, "No module named " + module, true, {std::move(remedy)}};
    }
  }

  const NumericVersion minor = minor_of(error.python);
  std::vector<Remedy> remedies =
      older_python(evidence, minor, package.day, fmt::format("{} does not build on Python {}", title, minor.str()));

  // A new setuptools or Cython breaks more old sources than a new Python does, and changing those changes nothing else.
  if (package.day && !package.name.empty() && source.build.is_isolated()) {
    const Change tools{"build", package.name, fmt::format("{{as-of: {}}}", manifest::format_day(*package.day)),
                       title + " is built with the tools of its own day, since later ones fail"};
    std::vector<Remedy> with_tools{{{tools}, {package.name}}};
    // The first older Python is tried alone, and then each of them together with those tools.
    if (!remedies.empty()) with_tools.push_back(remedies.front());
    for (Remedy remedy : remedies) {
      remedy.changes.push_back(tools);
      remedy.unpinned.push_back(package.name);
      with_tools.push_back(std::move(remedy));
    }
    remedies = std::move(with_tools);
  }
  // A binding needs its C library, which conda's build of the same package brings along. An extension of a framework is
  // not isolated, and conda's build of that would bring conda's framework. For a private package, it would be a
  // stranger's.
  const std::string missing = missing_from_system(error);
  if (!missing.empty() && source.source() == "pypi" && source.build.is_isolated()) {
    const std::string reason = fmt::format("building {} needs {}, which this system lacks", title, missing);
    remedies.insert(remedies.begin(), {{{"conda", source.name, source.name, reason}}, {source.name}});
  }
  return {Problem::Kind::build, subject, "its backend fails", true, std::move(remedies), "", source.name};
}

}  // namespace gpuenv::fix
