// A recipe says what a package's own metadata does not. docs/recipes.md describes the files.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "gpuenv/base/value.hpp"
#include "gpuenv/nvidia/host.hpp"
#include "gpuenv/python/requirement.hpp"
#include "gpuenv/recipe/component_source.hpp"

namespace gpuenv::recipe {

inline constexpr std::uint64_t format_version = 4;

/// "cuda", "cudnn", "nccl": the components that a manifest has keys for, each needing only earlier ones.
const Strings& component_names();

/// A release's need for a component.
struct Use {
  python::Range loads;
  std::optional<NumericVersion> tested;
  bool optional = false;  // the manifest may leave it out
};

/// One build of all the versions that begin with `series`.
struct Release {
  NumericVersion series;
  std::vector<Platform> platforms;  // empty: wherever its packages exist
  std::optional<python::Range> python;
  std::map<std::string, Use> uses;
  std::optional<NumericVersion> built_with;  // the CUDA toolkit, which sets the driver floors
  std::vector<nvidia::Capability> sass;
  std::vector<nvidia::Capability> ptx;
  Strings libraries;  // that a component provides, or that a framework opens
  Strings conda;      // the packages that provide a component; the first has its version

  std::string build;                     // "cu118"; empty where a release has only one
  std::optional<NumericVersion> driver;  // a floor above its toolkit's
  std::optional<NumericVersion> glibc;
  Strings tools;  // wheels of CUDA that come only on request: those that it has, or that a framework wants

  // Of components only.
  Strings wheels;                                        // short names; the first has its version
  std::string wheel_name;                                // "nvidia-{}-cu12"
  std::map<std::string, NumericVersion> wheel_versions;  // of the wheels whose numbers are not the series'

  // Of frameworks only.
  bool cpu = false;
  /// How it gets its components: `wheels`, `declared` or `bundled`. With none, it loads them from wherever they are.
  std::optional<ComponentSource> component_source;
  std::vector<Platform> bundled_on;                 // On these platforms its components are bundled in any case.
  Strings projects;                                 // any one of them is this build
  std::string index;                                // a source, or a place under one: "pytorch/cu118"
  Strings index_for;                                // the projects that come from there; empty: all
  std::string label;                                // how their versions end: "+cu118", ".post112"
  std::map<std::string, python::Range> companions;  // projects that must be of the same build
  Strings extras;
  std::vector<python::Requirement> requirements;
  std::optional<NumericVersion> compiles_with;  // the oldest ptxas with which it compiles at run time
  std::string caveat;                           // follows a subject: "needs the system's libssl.so.1.1"

  [[nodiscard]] bool is_for(Platform platform) const;
  [[nodiscard]] std::optional<ComponentSource> component_source_on(Platform platform) const;
  /// The project of one of `wheels` or `tools`.
  [[nodiscard]] std::string wheel(const std::string& short_name) const;
};

/// A bound that a framework's metadata lacks. It binds a package that is installed, and installs none.
struct Constraint {
  python::Range releases;
  python::Requirement requirement;
  bool forbidden = false;  // no version of it may be installed
  std::string reason;
  std::string beside;    // it holds only when this project is installed too
  bool omitted = false;  // instead, the framework's own requirement of it does not count
};

struct Recipe {
  enum class Kind { framework, component };

  Kind kind = Kind::framework;
  std::string name;
  std::string title;
  std::vector<Release> releases;  // newest first, and a series' builds in order of preference
  bool built_in = true;

  // Of frameworks only.
  Strings projects;  // on a Python index; the first is the usual one
  std::string source;
  std::string module;
  std::vector<Constraint> constraints;
  TextMap env;  // values may hold ${VARIABLE}
  std::string verify;
  Strings aliases;
  Release unknown;  // how to install a release that is not listed

  // Of components only.
  bool exclusive = false;  // its wheels for different CUDA versions overwrite each other

  /// What a framework opens by name, where its release lists no `libraries`: stems ("cublas"), whose version
  /// follows from its CUDA and cuDNN, and names that it asks for as they stand ("libcudnn.so").
  Strings opens;

  /// The GPU build that an installed package is, from the `project` of a framework, and beside `cuda` if that
  /// is known. Null when there is none.
  [[nodiscard]] const Release* build_of(const python::Version& version, const std::string& project,
                                        const std::optional<NumericVersion>& cuda, Platform platform) const;
  /// The end of `version` if that names a build: any local label, or a post-release where builds have those.
  [[nodiscard]] std::string label_of(const python::Version& version) const;
};

/// Reads a document of kind `framework` or `component`.
Recipe read_recipe(const Value& document);

/// A map of variables, as recipes, manifests and locks hold them. Refuses names that no shell takes.
TextMap read_variables(const Value& variables);
/// "3.5 5.0 8.0".
std::vector<nvidia::Capability> read_capabilities(const Value& list);
Platform read_platform(const Value& name);
/// Nothing for null. `expected` completes "'x' is not ...".
std::optional<NumericVersion> read_numbers(const Value& value, std::string_view expected = "a version");

}  // namespace gpuenv::recipe
