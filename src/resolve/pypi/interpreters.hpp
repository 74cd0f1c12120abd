// The builds of conda's `python`, as Python packages see them. Wheels and markers depend on which one is chosen, and
// that choice may be taken back. So each incompatibility that is drawn from them names the builds for which it holds.
#pragma once

#include "conda/package.hpp"
#include "gpuenv/python/interpreter.hpp"

namespace gpuenv::resolve {

/// All builds of one version and ABI.
struct Python {
  python::Interpreter interpreter;
  python::MarkerEnvironment markers;
  CandidateSet builds;
  std::size_t first_build = 0;  // This identifies the group.
};

class Interpreters {
 public:
  Interpreters(CondaPackage& package, const nvidia::TargetHost& host);

  [[nodiscard]] const CondaPackage& package() const { return package_; }
  /// Python is decided before any Python package, so these two have an answer whenever one of those asks.
  [[nodiscard]] const Python& chosen(const Choices& choices) const;
  [[nodiscard]] const conda::Record& chosen_build(const Choices& choices) const;
  const python::TagOrder& tags(const Python& python);

  template <class Predicate>
  [[nodiscard]] CandidateSet where(Predicate holds) const {
    CandidateSet builds = package_.none();
    for (const Python& python : pythons_) {
      if (holds(python)) builds = builds | python.builds;
    }
    return builds;
  }
  [[nodiscard]] Term in(CandidateSet builds) const { return package_.in(std::move(builds)); }

  /// Narrows `allowed` to final releases of Python 3 with the GIL, then to those for which most of the releases in
  /// `wheel_tags` have a wheel, then to those in most of `ranges`, and then to those that were established on the day
  /// `as_of`, or else the soonest after it. A step that would leave nothing is skipped.
  CandidateSet preferred(const CandidateSet& allowed, const std::map<std::string, Strings>& wheel_tags,
                         const std::set<const python::Range*>& ranges, std::optional<Day> as_of);

 private:
  [[nodiscard]] const Python& with_build(std::size_t build) const;

  CondaPackage& package_;
  std::vector<Python> pythons_;
  std::map<std::string, python::TagOrder> tags_;  // The key is the ABI.
};

}  // namespace gpuenv::resolve
