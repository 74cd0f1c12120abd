// Builds wheels from source distributions through PEP 517. Each call of a build backend gets a fresh environment of the
// locked build dependencies, and a fresh copy of the source.
#pragma once

#include <map>

#include "gpuenv/base/reporter.hpp"
#include "gpuenv/build/keys.hpp"
#include "gpuenv/build/source.hpp"
#include "gpuenv/lock/lockfile.hpp"
#include "gpuenv/os/process.hpp"
#include "gpuenv/prefix/link_mode.hpp"
#include "gpuenv/store/store.hpp"

namespace gpuenv::build {

/// Everything that a call refers to must be in the store already: the source, its build dependencies, and the packages
/// of `python` or `target`. A failure shows the end of the backend's output, and keeps all of it under `logs`.
class Builder {
 public:
  Builder(const store::Store& store, fs::path logs, os::Environment environment, Reporter& reporter,
          prefix::LinkMode link_mode = prefix::LinkMode::automatic)
      : store_(store),
        logs_(std::move(logs)),
        environment_(std::move(environment)),
        reporter_(reporter),
        link_mode_(link_mode) {}

  /// The conda packages that an interpreter needs to run, which are all that an isolated build takes from a target.
  using Python = std::vector<lock::Package>;

  /// Asks the backend what it needs beyond the requirements that the source declares.
  [[nodiscard]] Strings further_requirements(const lock::Package& sdist, const Python& python) const;
  /// Asks the backend for the text of METADATA. The package may be one that is built inside `target`.
  [[nodiscard]] std::string metadata(const lock::Package& package, const lock::Target& target) const;
  /// Returns the entry to install for any package: its own, or that of its wheel, which is built unless the store has
  /// it.
  [[nodiscard]] store::Entry installable(const lock::Package& package, const lock::Target& target) const;
  /// Builds the wheel even if the store has it.
  [[nodiscard]] store::Entry build(const lock::Package& package, const lock::Target& target) const;

  /// Returns a copy of a local project's sources, which lasts as long as this object and which only this user can
  /// read. The copy never enters the store. Throws if the project no longer has the package's `content`.
  [[nodiscard]] fs::path snapshot(const lock::Package& package) const;

 private:
  /// Calls the backend in a new environment under `directory`, and returns the file that holds its answer.
  [[nodiscard]] fs::path ask(const std::string& question, const lock::Package& sdist, const lock::Target& target,
                             const fs::path& directory) const;

  const store::Store& store_;
  fs::path logs_;
  os::Environment environment_;
  Reporter& reporter_;
  prefix::LinkMode link_mode_;
  mutable std::map<std::string, os::ScopedDirectory> snapshots_;  // The keys are digests of the content.
};

}  // namespace gpuenv::build
