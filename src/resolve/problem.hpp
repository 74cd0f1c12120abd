#pragma once

#include "gpuenv/resolve/plan.hpp"
#include "gpuenv/resolve/resolve.hpp"

namespace gpuenv::resolve {

class Distributions;

/// One environment to find: a target's, or the one that builds a source distribution.
struct Problem {
  const manifest::Manifest& manifest;
  std::string title;  // completes "cannot resolve ..."
  manifest::Wishes wishes;
  gpu::HostFacts host;
  std::vector<lock::Package> pins;             // of two for one package, the first counts
  TextMap indexes;                             // of the projects for which the manifest names one
  bool for_build = false;                      // then no pip is added, and no recipe applies
  std::string oldest_first;                    // a framework of which the oldest release that fits is wanted
  bool only_cuda = false;                      // frameworks need no other component
  bool quiet = false;                          // its warnings are another problem's too
  std::map<std::string, lock::Package> files;  // of the components that the user supplies
  Strings asked_first;  // the indexes that supply any project that they have, ahead of `index_of`

  [[nodiscard]] const recipe::Book& book() const { return *manifest.book; }
  [[nodiscard]] const lock::Package* pin(bool conda, std::string_view name) const {
    return lock::find_package(pins, conda, name);
  }
  /// What to add to "there is no such version".
  [[nodiscard]] const char* up_to_date_limit() const { return manifest.exclude_newer ? " up to 'exclude-newer'" : ""; }
  /// The index that a project comes from, unless a build of a framework has it elsewhere.
  [[nodiscard]] std::string index_of(const std::string& project) const;
  /// The manifest's default index in place of `pypi`; any other as it is.
  [[nodiscard]] std::string replacing_pypi(const std::string& index) const {
    return index == "pypi" ? manifest.indexes.back() : index;
  }
  /// Whether it is a team's own index that is asked only for some projects, and for what those need.
  [[nodiscard]] bool is_private(const std::string& index) const;
  /// The channels in which to look for a package, in order; the first that has it supplies all its builds.
  [[nodiscard]] Strings channels_of(const std::string& name) const;
};

/// Without pins.
Problem problem_of(const manifest::Manifest& manifest, const manifest::Target& target);

/// The solution, without its target's name.
lock::Target solve(const Problem& problem, Distributions& distributions);
/// A refusal has no suggestions yet.
Plan solve_plan(const Problem& problem);

}  // namespace gpuenv::resolve
