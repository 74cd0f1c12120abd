#include "pypi/interpreters.hpp"

#include <algorithm>

namespace gpuenv::resolve {

Interpreters::Interpreters(CondaPackage& package, const nvidia::TargetHost& host) : package_(package) {
  for (std::size_t i = 0; i < package.size(); ++i) {
    const python::Version version = package.python_version(i);
    const std::string& build = package.build(i).build;
    const python::Interpreter interpreter{version, contains(build, "_cp3") && build.ends_with('t'), host.platform,
                                          host.glibc.value_or(manifest::default_glibc())};
    auto same = std::find_if(pythons_.begin(), pythons_.end(), [&](const Python& other) {
      return other.interpreter.version == version && other.interpreter.free_threaded == interpreter.free_threaded;
    });
    if (same == pythons_.end()) same = pythons_.insert(same, {interpreter, interpreter.markers(), package.none(), i});
    same->builds.insert(i);
  }
}

const Python& Interpreters::chosen(const Choices& choices) const {
  return with_build(choices.of(package_.id).value());
}

const Python& Interpreters::with_build(std::size_t build) const {
  return *std::find_if(pythons_.begin(), pythons_.end(),
                       [&](const Python& python) { return python.builds.contains(build); });
}

const conda::Record& Interpreters::chosen_build(const Choices& choices) const {
  return package_.build(choices.of(package_.id).value());
}

const python::TagOrder& Interpreters::tags(const Python& python) {
  return tags_.try_emplace(python.interpreter.abi(), python.interpreter).first->second;
}

CandidateSet Interpreters::preferred(const CandidateSet& allowed, const std::map<std::string, Strings>& wheel_tags,
                                     const std::set<const python::Range*>& ranges, std::optional<Day> as_of) {
  const auto merit = [&](const Python& python) {
    const auto wheels = std::count_if(wheel_tags.begin(), wheel_tags.end(), [&](const auto& release) {
      return tags(python).rank(release.second).has_value();
    });
    const python::Version& version = python.interpreter.version;
    const auto in_ranges = std::ranges::count_if(ranges, [&](const auto* range) { return range->contains(version); });
    // A Python is established after a year, when the packages have caught up with it and people have begun to use it.
    const Day late = as_of ? lateness(package_.first_day_of_series(python.first_build) + days_in_a_year, as_of) : 0;
    return std::tuple(python.builds.intersects(allowed), version.part(0) > 2, !version.is_prerelease(),
                      !python.interpreter.free_threaded, wheels, in_ranges, -late);
  };
  const auto best = merit(*std::max_element(pythons_.begin(), pythons_.end(),
                                            [&](const Python& a, const Python& b) { return merit(a) < merit(b); }));
  CandidateSet choice = allowed & where([&](const Python& python) { return merit(python) == best; });
  if (!as_of) return choice;
  // A later patch release of the newest series goes before an earlier series.
  const std::string minor = with_build(choice.members().front()).interpreter.minor();
  return choice & where([&](const Python& python) { return python.interpreter.minor() == minor; });
}

}  // namespace gpuenv::resolve
