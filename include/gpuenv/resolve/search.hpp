// Judges each release of one package for each of several targets. It reads the sources' lists of files and the recipes,
// but no package, and so it does not know a Python package's dependencies.
#pragma once

#include "gpuenv/distribution/metadata_provider.hpp"
#include "gpuenv/resolve/dates.hpp"

namespace gpuenv::resolve {

struct SearchQuery {
  std::string name;                       // This is the name on the index or the channel.
  python::SpecifierSet versions;          // Only a Python package has these.
  std::optional<conda::MatchSpec> conda;  // Only a conda package has this.
  std::optional<std::size_t> limit;       // This many of the newest releases are wanted.
};

struct SearchTarget {
  manifest::Target target;             // Its `python` is the one that a release has to fit.
  std::optional<lock::Target> locked;  // This is its solution, if the project has one.
};

/// The verdict on one release for one target.
struct ReleaseFit {
  nvidia::Verdict verdict = nvidia::Verdict::works;
  Cause cause = Cause::none;
  std::string reason;       // These few words are empty for a release that fits.
  Strings details;          // These sentences explain a verdict of the recipes.
  std::string build;        // This is the build of a framework that the target would get.
  bool has_recipe = false;  // A recipe describes the release, so the GPUs and the driver were checked.
  bool is_locked = false;
};

struct FoundRelease {
  std::string version;
  std::optional<Day> day;
  bool is_yanked = false;
  bool is_prerelease = false;
  bool is_excluded = false;      // The manifest's `exclude-newer` hides it.
  std::vector<ReleaseFit> fits;  // There is one for each target.
};

struct SearchResult {
  Strings sources;  // These are the indexes or channels that list the releases.
  /// The newest is first. Beyond the limit, this has those that are locked, and the newest that fits each target.
  std::vector<FoundRelease> releases;
  std::size_t total = 0;  // This many releases are in the range.
  /// Each target has its newest release that fits and is neither yanked nor a pre-release, or else an empty string.
  Strings newest_fits;
};

/// A package that does not exist, or has no release in the range, throws Failure::no_solution.
SearchResult search(const manifest::Manifest& manifest, const std::vector<SearchTarget>& targets,
                    const SearchQuery& query, distribution::MetadataProvider& metadata);

}  // namespace gpuenv::resolve
