// gpuenv.yaml, parsed and checked. docs/manifest.md describes the file.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "gpuenv/base/sha256.hpp"
#include "gpuenv/conda/match_spec.hpp"
#include "gpuenv/recipe/index.hpp"

namespace gpuenv::manifest {

/// A version that the manifest asks for, and where.
struct VersionSpec {
  python::Range range;
  Location where;
};

struct FrameworkRequirement {
  std::string recipe;
  std::string project;
  VersionSpec version;
};

struct ComponentRequirement {
  bool wanted = true;  // false: it must not be installed
  VersionSpec version;
  std::string file;                         // an archive that the user has, relative to the manifest
  std::optional<NumericVersion> built_for;  // the CUDA of that file, if that is known
};

struct PypiRequirement {
  python::Requirement requirement;
  std::string source;  // empty: the project's usual one
  Location where;
};

/// A Python project from a place of its own.
struct DirectRequirement {
  enum class Kind { directory, file, url, git };

  Kind kind = Kind::directory;
  python::Requirement requirement;  // extras and marker; the name, if it was given
  std::string location;             // a URL, or a path relative to the manifest
  std::string ref;                  // a branch, tag or commit
  std::string subdirectory;
  std::optional<Sha256> sha256;
  bool editable = false;
  Location where;
};

struct CondaRequirement {
  conda::MatchSpec spec;
  Location where;
};

/// What one environment is to hold.
struct Requirements {
  std::vector<FrameworkRequirement> frameworks;
  std::optional<VersionSpec> python;
  std::map<std::string, ComponentRequirement> components;
  std::vector<PypiRequirement> pip;
  std::vector<CondaRequirement> conda;
  TextMap env;
  std::vector<DirectRequirement> direct;
  std::optional<Location> full_toolkit;  // where it is asked for
};

struct Target {
  std::string name;
  nvidia::TargetHost host;
  Requirements requirements;  // the manifest's, with the target's additions
};

struct Manifest {
  fs::path file;
  std::string name;  // empty when the file gives none
  Requirements requirements;
  std::vector<Target> targets;                            // none: the host that locks
  TextMap sources;                                        // name to addresses, one a line, or none
  std::optional<std::int64_t> exclude_newer;              // days since 1970 of the last day that counts
  std::map<std::string, python::SpecifierSet> overrides;  // by project
  std::map<std::string, TextMap> build_env;               // by project
  std::shared_ptr<const recipe::RecipeIndex> recipes;     // with the team's recipes
  Strings warnings;

  /// Changes with what is asked for, and not with comments, order, spacing or the sources' addresses.
  /// Lockfiles hold it, so a value that a release gave a manifest must stay this or `former_fingerprint`.
  Sha256 fingerprint;

  bool prereleases = false;               // they rank with final releases
  std::map<std::string, bool> isolation;  // by project, where the manifest says
  /// The sources that are asked in turn for a Python package. The last one stands wherever `pypi` would.
  Strings indexes{"pypi"};
  /// The fingerprint without what earlier releases left out of it. A lockfile that has it is fresh, unless its content
  /// shows otherwise.
  Sha256 former_fingerprint;
};

/// Whatever is wrong with the file is Failure::input, with its line.
Manifest read_manifest(const fs::path& file);
/// With the keys of `replacements` in place of the file's.
Manifest read_manifest(const fs::path& file, const Value& replacements);
Manifest parse_manifest(const Value& written, const fs::path& file);

/// A manifest with nothing but the file's `sources`, whatever is wrong with its other keys.
Manifest read_sources(const fs::path& file);

/// The sources that need no declaration.
const Strings& standard_sources();
/// The variable that gives a source's URL, or its USERNAME or PASSWORD: GPUENV_SOURCE_CONDA_FORGE.
std::string source_variable(const std::string& source, const char* what = "SOURCE");

/// Names of environments, targets and sources go into paths, prompts and variables.
bool is_valid_name(std::string_view name);
inline constexpr const char* name_rule =
    "use up to 64 letters, digits, '.', '_' and '-', starting with a letter or digit";
/// The text of a value that must be such a name.
const std::string& read_name(const Value& value);
/// These two go on git's command line.
bool is_git_ref(std::string_view text);
bool is_direct_url(std::string_view url, bool of_git);

/// Days since 1970 of a text that begins "2024-05-31".
std::optional<std::int64_t> parse_day(std::string_view text);

/// What a target that does not state its glibc is taken to have: that of RHEL 8, Debian 10 and Ubuntu 18.10.
NumericVersion default_glibc();

}  // namespace gpuenv::manifest
