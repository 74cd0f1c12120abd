// Source distributions to wheels, through PEP 517. Each call of a backend gets a fresh environment of
// the locked build dependencies and a fresh copy of the source.
#pragma once

#include "gpuenv/base/reporter.hpp"
#include "gpuenv/lock/lock.hpp"
#include "gpuenv/os/process.hpp"
#include "gpuenv/store/store.hpp"

namespace gpuenv::build {

/// What a source distribution's static files say.
struct Source {
  fs::path root;         // in the store
  std::string metadata;  // PKG-INFO
  Strings requirements;
  std::string backend;
  Strings backend_path;
};

Source read_source(const store::Entry& entry);

/// Whatever a call names (the source, its `build_with`, the conda packages `python`) must be in the store.
/// A failure shows the end of the backend's output, and keeps the whole under `logs`.
class Builder {
 public:
  Builder(const store::Store& store, fs::path logs, os::Environment environment, Reporter& reporter)
      : store_(store), logs_(std::move(logs)), environment_(std::move(environment)), reporter_(reporter) {}

  using Python = std::vector<lock::Package>;

  [[nodiscard]] Strings further_requirements(const lock::Package& sdist, const Python& python) const;
  [[nodiscard]] std::string metadata(const lock::Package& sdist, const Python& python) const;
  /// The entry to install for any package: its own, or its wheel's, which is built unless the store has it.
  [[nodiscard]] store::Entry installable(const lock::Package& package, const Python& python) const;

 private:
  /// Returns the file in which the backend's answer lies.
  [[nodiscard]] fs::path ask(const std::string& question, const lock::Package& sdist, const Python& python,
                             const fs::path& folder) const;

  const store::Store& store_;
  fs::path logs_;
  os::Environment environment_;
  Reporter& reporter_;
};

/// Stands for all that decides a build's result.
Sha256 build_key(const lock::Package& sdist, const Builder::Python& python);

}  // namespace gpuenv::build
