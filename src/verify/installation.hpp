// This file describes what `doctor` finds installed in a Python environment that has no lockfile.
#pragma once

#include "binaries.hpp"
#include "framework.hpp"
#include "gpuenv/python/metadata.hpp"

namespace gpuenv::verify {

/// A `Distribution` is an installed Python package.
struct Distribution {
  std::string project;
  python::Version version;
  python::Metadata metadata;
  fs::path directory;  // This is its .dist-info or .egg-info.
  bool by_conda = false;
};

struct InstalledFramework {
  const recipe::Recipe* recipe = nullptr;
  std::vector<const Distribution*> distributions;  // GPU builds come first. More than one is a conflict.
  Import import;
  const recipe::Release* build = nullptr;  // This is null if the recipe does not describe the build.

  [[nodiscard]] const Distribution& main() const { return *distributions.front(); }
  [[nodiscard]] Framework described() const;
  /// Tells whether importing the framework failed for this cause.
  [[nodiscard]] bool failed_with(Cause cause) const;
  /// Returns the major and minor version of the CUDA that the framework was built with, if that is known.
  [[nodiscard]] std::optional<NumericVersion> cuda() const;
};

struct Installation {
  python::Version python;
  std::map<std::string, Distribution> distributions;  // For each name, this has the first on sys.path.
  std::vector<InstalledFramework> frameworks;
  std::vector<Binary> binaries;
  std::map<std::string, fs::path> toolkit;  // These are its own copies of NVIDIA's libraries, by file name.

  /// Returns the framework that a package is part of or must share its build with, or null if there is none.
  [[nodiscard]] const recipe::Recipe* framework_of(const std::string& project) const;
};

/// Lists the packages, frameworks and libraries on Python's sys.path. `survey` is the answer of child.py to the
/// question of that name.
Installation read_installation(const Context& context, const Value& survey);

/// Lists the packages with their modules.
logs::Installed describe_packages(const Installation& installation);
/// Lists the packages that pip was asked for by name, and those that no other package requires.
Strings requested_packages(const Installation& installation, Platform platform);

}  // namespace gpuenv::verify
