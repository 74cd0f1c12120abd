// The manifest is gpuenv.yaml, parsed and checked. docs/manifest.md describes the file.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "gpuenv/base/sha256.hpp"
#include "gpuenv/manifest/environment.hpp"
#include "gpuenv/manifest/standard_sources.hpp"
#include "gpuenv/recipe/index.hpp"

namespace gpuenv::manifest {

/// `as-of` asks for the versions of one day, where they fit.
struct AsOf {
  std::optional<std::int64_t> day;  // This is in days since 1970, and is empty for `pins`.
  Location where;
};

/// A bound that holds if the package is installed, whether it comes from conda or from a Python index.
struct Constraint {
  python::Requirement requirement;
  Location where;
};

struct Manifest {
  fs::path file;
  std::string name;  // This is empty when the file gives none.
  /// `requirements` and `targets` are those of the default environment, or of the one that `in_environment` chose.
  Requirements requirements;
  std::vector<Target> targets;  // With none, the target is the machine that locks.
  TextMap sources;              // Each source's URLs are on separate lines. A source may be declared without any.
  std::optional<std::int64_t> exclude_newer;  // This is the last day whose uploads count, in days since 1970.
  std::map<std::string, python::SpecifierSet> overrides;  // The keys are normalised package names.
  std::map<std::string, TextMap> build_env;               // The keys are normalised package names.
  std::shared_ptr<const recipe::RecipeIndex> recipes;     // These include the team's recipes.
  Strings warnings;

  /// This digest changes with what is asked for, and not with comments, order, spacing or the URLs of sources. A
  /// lockfile is stale when it has another one, so the value that any release gave a manifest must remain either this
  /// or one of `former_fingerprints`.
  Sha256 fingerprint;

  bool prereleases = false;               // Pre-releases rank with final releases.
  std::map<std::string, bool> isolation;  // This has the packages whose build isolation the manifest sets.
  /// These sources are asked in turn for a Python package. The last one takes over the role of `pypi`.
  Strings indexes{"pypi"};
  std::optional<AsOf> as_of;
  std::map<std::string, std::int64_t> build_as_of;  // These packages are built with the tools of their own day.
  std::vector<Constraint> constraints;
  /// Earlier releases gave the same file these fingerprints, for example by leaving `isolation: true` out. A lockfile
  /// that has one of them is fresh, unless its content shows otherwise.
  std::vector<Sha256> former_fingerprints;
  std::vector<Environment> environments;  // The first is the default one.
};

/// Returns the manifest as if the environment `name` were its only one. An unknown name throws Failure::input.
Manifest in_environment(Manifest manifest, const std::string& name);
/// Lists the targets of every environment. `host` is the machine of a manifest that has no `targets`.
std::vector<Target> all_targets(const Manifest& manifest, const nvidia::TargetHost& host);
/// Returns a digest of the frameworks, the Python and the components that are asked for.
Sha256 stack_digest(const Requirements& requirements);

/// Reads a manifest and the team's recipes that it names. A mistake throws Failure::input, with its line.
Manifest read_manifest(const fs::path& file);
/// Reads a manifest as if it had the keys of `replacements` instead of its own keys with those names.
Manifest read_manifest(const fs::path& file, const Value& replacements);
/// Checks a parsed document. Relative paths in it start from the directory of `file`.
Manifest parse_manifest(const Value& written, const fs::path& file);

/// Reads only the file's `sources`, so that mistakes under its other keys do no harm.
Manifest read_sources(const fs::path& file);

/// Parses the date at the start of a text such as "2024-05-31T12:00:00Z", and returns it in days since 1970.
std::optional<std::int64_t> parse_day(std::string_view text);
/// Writes a number of days since 1970 as "2024-05-31".
std::string format_day(std::int64_t day);

}  // namespace gpuenv::manifest
