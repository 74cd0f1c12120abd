#pragma once

#include <list>

#include "gpuenv/base/reporter.hpp"
#include "gpuenv/build/builder.hpp"
#include "gpuenv/distribution/metadata_provider.hpp"

namespace gpuenv::distribution {

/// Fetches what the manifest names by its location instead of by a source: directories, files, URLs and git
/// repositories.
class DirectSources {
 public:
  /// Paths are relative to `beside`, which is the manifest or the lockfile.
  DirectSources(const store::Store& store, const build::Builder& builder, fetch::Fetcher& fetcher, fs::path beside,
                os::Environment environment, Reporter& reporter)
      : store_(store),
        builder_(builder),
        fetcher_(fetcher),
        beside_(std::move(beside)),
        environment_(std::move(environment)),
        reporter_(reporter) {}

  [[nodiscard]] fs::path path_of(const std::string& location) const { return lock::local_location(location, beside_); }

  /// Finds out what is at a location now, in order to lock it. `pin` is its entry in the previous lockfile, or null.
  DirectPackage fetch(const manifest::DirectRequirement& requested, const lock::Package* pin,
                      std::optional<std::int64_t> as_of);
  /// Makes a locked commit, file or directory available for installation, and checks that it is the locked one. It
  /// does nothing for a package that has to be downloaded.
  void restore(const lock::Package& package);

 private:
  void fetch_directory(const manifest::DirectRequirement& requested, DirectPackage& found) const;
  void fetch_commit(const manifest::DirectRequirement& requested, const lock::Package* pin,
                    std::optional<std::int64_t> as_of, lock::Package& package);
  void fetch_file(const manifest::DirectRequirement& requested, const lock::Package* pin, lock::Package& package) const;
  /// Checks `ref` out, adds its files to the store and returns their digest. It fills in `git`'s commit and clone.
  Sha256 clone(lock::GitOrigin& git, const std::string& ref, std::optional<std::int64_t> as_of);
  void restore_commit(const lock::Package& package, lock::GitOrigin git);
  void restore_file(const lock::Package& package) const;

  const store::Store& store_;
  const build::Builder& builder_;
  fetch::Fetcher& fetcher_;
  fs::path beside_;
  os::Environment environment_;
  Reporter& reporter_;
  std::list<os::ScopedDirectory> clones_;  // A build may ask git for the version, so each clone lasts to the end.
};

}  // namespace gpuenv::distribution
