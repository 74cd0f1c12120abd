#pragma once

#include <string>
#include <vector>

#include "gpuenv/base/value.hpp"
#include "gpuenv/lock/package.hpp"
#include "gpuenv/manifest/names.hpp"
#include "gpuenv/nvidia/fit.hpp"
#include "gpuenv/recipe/component_source.hpp"

namespace gpuenv::lock {

/// A framework or component of the locked stack. It carries what its recipe says about installing and checking it, so
/// that the lockfile works without the recipe.
struct Part {
  std::string name;
  std::string version;
  Strings packages;   // These locked packages make up the framework or component.
  Strings libraries;  // A component provides these shared libraries, and a framework opens them.

  // Only a framework has the following.
  std::string module;
  Strings constraints;
  TextMap env;         // A value may hold ${VARIABLE}, which is expanded at activation.
  std::string verify;  // This is the code from a team's recipe. That of a built-in recipe is looked up by name.
  bool is_conda_build = false;

  recipe::ComponentSource from = recipe::ComponentSource::conda;  // Only a component has this.

  [[nodiscard]] bool is_framework() const { return !module.empty(); }
  /// Returns the ecosystem of the names in `packages`.
  [[nodiscard]] Ecosystem ecosystem() const;
  [[nodiscard]] bool is_conda() const { return ecosystem() == Ecosystem::conda; }
};

/// The solution for one environment on one machine.
struct Target {
  std::string name;
  nvidia::TargetHost host;  // The solution was made for this machine.
  nvidia::Needs needs;      // Any machine that installs the solution needs this much.
  std::vector<Part> stack;
  TextMap env;
  std::vector<Package> packages;
  bool full_toolkit = false;
  std::string environment = manifest::default_environment;

  /// Returns its name for messages: "cluster" in the default environment, and "serve/cluster" in another.
  [[nodiscard]] std::string label() const;
  /// Returns null if the stack has no framework or component with this name.
  [[nodiscard]] const Part* part(std::string_view part_name) const;
  /// Returns the locked packages of a part, in the order of its `packages`.
  [[nodiscard]] std::vector<const Package*> packages_of(const Part& of) const;
};

}  // namespace gpuenv::lock
