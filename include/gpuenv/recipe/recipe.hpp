// A recipe says what a package's own metadata does not. docs/recipes.md describes the files.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "gpuenv/base/value.hpp"
#include "gpuenv/gpu/host.hpp"
#include "gpuenv/python/requirement.hpp"

namespace gpuenv::recipe {

inline constexpr std::uint64_t format_version = 1;

/// "cuda", "cudnn", "nccl": the components that a manifest has keys for, each needing only earlier ones.
const Strings& component_names();

/// A release's need for a component.
struct Use {
  python::Range loads;
  std::optional<Dotted> tested;
};

/// All versions that begin with `series`.
struct Release {
  Dotted series;
  std::vector<Platform> platforms;  // empty: wherever its packages exist
  std::optional<python::Range> python;
  std::map<std::string, Use> uses;
  std::optional<Dotted> built_with;  // the CUDA toolkit, which sets the driver floors
  std::vector<gpu::Capability> sass;
  std::vector<gpu::Capability> ptx;
  Strings libraries;  // that a component provides, or that a framework opens
  Strings conda;      // the packages that provide a component; the first has its version
};

/// A bound that a framework's metadata lacks. It binds a package that is installed, and installs none.
struct Constraint {
  python::Range releases;
  python::Requirement requirement;
  bool forbidden = false;  // no version of it may be installed
  std::string reason;
};

struct Recipe {
  enum class Kind { framework, component };

  Kind kind = Kind::framework;
  std::string name;
  std::string title;
  std::vector<Release> releases;  // newest first
  bool built_in = true;

  // Of frameworks only.
  Strings projects;  // on a Python index; the first is the usual one
  std::string source;
  std::string module;
  std::vector<Constraint> constraints;
  TextMap env;  // values may hold ${VARIABLE}
  std::string verify;
};

/// Reads a document of kind `framework` or `component`.
Recipe read_recipe(const Value& document);

/// A map of variables, as recipes, manifests and locks hold them. Refuses names that no shell takes.
TextMap read_variables(const Value& variables);
/// "3.5 5.0 8.0".
std::vector<gpu::Capability> read_capabilities(const Value& list);
Platform read_platform(const Value& name);

}  // namespace gpuenv::recipe
