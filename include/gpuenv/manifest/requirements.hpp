// What a manifest asks for. Each requirement keeps its line, so that a conflict can point at it.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "gpuenv/base/numeric_version.hpp"
#include "gpuenv/base/value.hpp"
#include "gpuenv/conda/match_spec.hpp"
#include "gpuenv/manifest/direct_requirement.hpp"

namespace gpuenv::manifest {

struct VersionSpec {
  python::Range range;
  Location where;
};

struct FrameworkRequirement {
  std::string recipe;
  std::string project;  // This is the one of the recipe's packages that the manifest names, or else its usual one.
  VersionSpec version;
};

struct ComponentRequirement {
  bool enabled = true;  // This is false for `nccl: false`, which forbids the component.
  VersionSpec version;
  std::string file;                         // This is a local archive of the component, relative to the manifest.
  std::optional<NumericVersion> built_for;  // The archive's name says that it is built for this CUDA.
};

struct PypiRequirement {
  python::Requirement requirement;
  std::string source;  // This is empty unless the manifest ties the package to a source.
  Location where;
  bool is_in_group = false;
};

struct CondaRequirement {
  conda::MatchSpec spec;
  Location where;
  bool is_in_group = false;
};

/// Everything that one environment is to hold.
struct Requirements {
  std::vector<FrameworkRequirement> frameworks;
  std::optional<VersionSpec> python;
  std::map<std::string, ComponentRequirement> components;
  std::vector<PypiRequirement> pip;
  std::vector<CondaRequirement> conda;
  TextMap env;
  std::vector<DirectRequirement> direct;
  std::optional<Location> full_toolkit;  // This is the line of `toolkit: full`, if there is one.
};

}  // namespace gpuenv::manifest
