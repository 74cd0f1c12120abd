#include "gpuenv/fix/builds.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "bounds.hpp"

namespace gpuenv::fix {

Problem build_problem(const Evidence& evidence, const build::BuildError& error) {
  const lock::Package& source = error.package;
  const History package = history_of(evidence, source);
  const std::string title = source.is_direct() ? source.location() : package.title();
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
  return {"build " + (source.is_direct() ? title : package.name), "its backend fails", true, std::move(remedies)};
}

}  // namespace gpuenv::fix
