#pragma once

#include "pypi/releases.hpp"

namespace gpuenv::resolve {

/// Decides which file serves each release of one package on a given Python, and rules out the releases that have none.
class FileSelection {
 public:
  /// `pin` is the package's entry in the previous lockfile, or null.
  FileSelection(PypiContext& pypi, const SolverPackage& package, const std::vector<PypiRelease>& releases,
                const lock::Package* pin)
      : pypi_(pypi), package_(package), releases_(releases), pin_(pin) {}

  /// Returns null when no file of the release installs on this Python.
  const python::IndexFile* best_file(std::size_t candidate, const Python& python);
  /// Tells whether a release's Requires-Python admits only Pythons that are newer than this one.
  bool needs_newer_python(std::size_t candidate, const Python& python);

  /// Rules out what the index page already shows to be unusable: yanked releases, those for other platforms, and
  /// those whose Requires-Python does not fit.
  void exclude_unusable();
  /// Rules out, in one step, every release that has no file for this ABI. Returns whether `candidate` is one of them.
  bool exclude_missing_wheels(std::size_t candidate, const Python& python);

 private:
  const python::SpecifierSet& python_range(const std::string& text);

  PypiContext& pypi_;
  const SolverPackage& package_;
  const std::vector<PypiRelease>& releases_;
  const lock::Package* pin_;
  std::map<std::string, python::SpecifierSet> python_ranges_;
  std::map<std::string, CandidateSet> without_files_;  // The key is the ABI.
};

}  // namespace gpuenv::resolve
