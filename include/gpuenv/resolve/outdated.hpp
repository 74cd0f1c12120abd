// Compares a lockfile with the solution that an update would give, and that solution with the newest releases.
#pragma once

#include <functional>

#include "gpuenv/distribution/metadata_provider.hpp"

namespace gpuenv::resolve {

/// Something that keeps a package from a newer release.
struct Hold {
  enum class Kind {
    manifest,       // A line of the manifest asks for other versions.
    constraint,     // One of the manifest's `constraints` does.
    package,        // Another package needs other versions, or has a version that the release does not accept.
    recipe,         // A recipe has a bound, or does not know the release.
    python,         // The release is not for the environment's Python.
    machine,        // The release is not for the target's GPUs, driver, glibc or platform.
    source,         // The index lacks the build that would fit.
    as_of,          // The release is later than this date.
    exclude_newer,  // This date hides the release.
    shared,         // Another target or environment has the older version.
    preference,     // Nothing rules the release out, but the solver prefers another.
  };

  Kind kind = Kind::preference;
  std::string by;       // This names it in a few words, such as "gpuenv.yaml:3" or "torch".
  std::string release;  // This is the newest release that it was found to keep out.
  Strings details;      // These sentences explain it.
};
std::string to_string(Hold::Kind kind);

/// A locked package that has a newer release, or that an update would remove or give another version.
struct OutdatedPackage {
  std::string name;
  lock::Ecosystem ecosystem = lock::Ecosystem::pypi;
  std::string locked;
  std::string update;  // This is empty if an update would remove the package.
  std::string newest;
  bool is_requested = false;  // The manifest names the package, or it is Python or a framework.
  std::vector<Hold> holds;    // These are empty if an update would reach the newest release or remove the package.
};

struct OutdatedTarget {
  std::string name;
  std::string environment;
  std::string label;
  std::vector<OutdatedPackage> packages;
};

/// Tells whether a package of the lockfile is to be looked at.
using PackageFilter = std::function<bool(const lock::Package& package)>;

/// Solves all `targets` without pins, since they share versions. The result has an entry for each target of `locked` in
/// which `filter` accepts a package.
std::vector<OutdatedTarget> find_outdated(const manifest::Manifest& manifest,
                                          const std::vector<manifest::Target>& targets, const lock::Lockfile& locked,
                                          const PackageFilter& filter, distribution::MetadataProvider& metadata);

}  // namespace gpuenv::resolve
