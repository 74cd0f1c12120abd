// Source distributions to wheels, through PEP 517. Each call of a backend gets a fresh environment of
// the locked build dependencies and a fresh copy of the source.
#pragma once

#include "gpuenv/base/reporter.hpp"
#include "gpuenv/lock/lockfile.hpp"
#include "gpuenv/os/process.hpp"
#include "gpuenv/prefix/link_mode.hpp"
#include "gpuenv/store/store.hpp"

namespace gpuenv::build {

/// What a source distribution's static files say.
struct Source {
  fs::path root;         // in the store
  std::string metadata;  // PKG-INFO
  Strings requirements;
  std::string backend;
  Strings backend_path;
  std::string listed_metadata;   // with the requirements of an egg-info
  Strings implied_requirements;  // that it takes inside an environment, and seldom declares
  bool imports_framework = false;
};

Source read_source(const store::Entry& entry);
Source read_source(const fs::path& root);
/// The one directory that holds everything, or else the archive's own root.
fs::path top_directory(const store::Entry& entry);

/// Whatever a call names (the source, its `build_with`, the conda packages `python`) must be in the store.
/// A failure shows the end of the backend's output, and keeps the whole under `logs`.
class Builder {
 public:
  Builder(const store::Store& store, fs::path logs, os::Environment environment, Reporter& reporter,
          prefix::LinkMode link_mode = prefix::LinkMode::automatic)
      : store_(store),
        logs_(std::move(logs)),
        environment_(std::move(environment)),
        reporter_(reporter),
        link_mode_(link_mode) {}

  using Python = std::vector<lock::Package>;

  [[nodiscard]] Strings further_requirements(const lock::Package& sdist, const Python& python) const;
  [[nodiscard]] std::string metadata(const lock::Package& sdist, const Python& python) const;
  /// The entry to install for any package: its own, or its wheel's, which is built unless the store has it.
  [[nodiscard]] store::Entry installable(const lock::Package& package, const Python& python) const;

  /// The same for any package of `target`, also one that is built inside it. All of `target` must be in the store.
  [[nodiscard]] std::string metadata(const lock::Package& package, const lock::Target& target) const;
  [[nodiscard]] store::Entry installable(const lock::Package& package, const lock::Target& target) const;
  /// Builds although the store has a wheel.
  [[nodiscard]] store::Entry build(const lock::Package& package, const lock::Target& target) const;

  /// A copy of a local project's sources, which lasts as long as this object and which only this user can read. It
  /// never enters the store. Throws if the project no longer has the package's `content`.
  [[nodiscard]] fs::path snapshot(const lock::Package& package) const;

 private:
  /// Returns the file in which the backend's answer lies.
  [[nodiscard]] fs::path ask(const std::string& question, const lock::Package& sdist, const lock::Target& target,
                             const fs::path& directory) const;

  const store::Store& store_;
  fs::path logs_;
  os::Environment environment_;
  Reporter& reporter_;
  prefix::LinkMode link_mode_;
  mutable std::map<std::string, os::ScopedDirectory> snapshots_;  // by content
};

/// Stands for all that decides a build's result.
Sha256 build_key(const lock::Package& sdist, const Builder::Python& python);
Sha256 build_key(const lock::Package& package, const lock::Target& target);

}  // namespace gpuenv::build
