// What is known about the environment in which a traceback arose. For a log from elsewhere that is nothing, and a
// package is then known only by the name of its module.
#pragma once

#include <string>
#include <vector>

#include "gpuenv/base/text.hpp"

namespace gpuenv::logs {

struct InstalledPackage {
  std::string name;     // Messages give it this name, which in a gpuenv environment is the lockfile's.
  std::string project;  // This is its name on PyPI.
  std::string version;
  Strings modules;  // It has these modules with all their submodules, such as "yaml" or "google.protobuf".
};

struct Installed {
  std::string python;  // This is Python's version, and is empty if the environment is unknown.
  std::vector<InstalledPackage> packages;
  bool has_manifest = false;  // The environment is changed through a manifest, and not with pip.

  [[nodiscard]] bool is_known() const { return !python.empty(); }
  /// Finds a package by either of its names, and returns null if there is none.
  [[nodiscard]] const InstalledPackage* find(std::string_view name) const;
  /// Returns the name of the package that has a dotted module, or an empty string if none has.
  [[nodiscard]] std::string owner_of_module(std::string_view module) const;
  /// Does the same for a file. One that lies outside site-packages belongs to no package.
  [[nodiscard]] std::string owner_of_file(std::string_view path) const;
  /// Returns the name of a package, or of Python, with its version if that is known.
  [[nodiscard]] std::string title_of(const std::string& name) const;
};

}  // namespace gpuenv::logs
