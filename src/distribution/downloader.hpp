#pragma once

#include "direct_sources.hpp"
#include "gpuenv/registry/registry.hpp"

namespace gpuenv::distribution {

/// Brings locked packages into the store. A lockfile names no source's URL, so each file is first found on its source.
class Downloader {
 public:
  /// `manifest` may be null. It is needed only for the tokens in URLs, which a lockfile leaves out.
  Downloader(registry::Registry& registry, const store::Store& store, fetch::Fetcher& fetcher, DirectSources& direct,
             const manifest::Manifest* manifest, Reporter& reporter)
      : registry_(registry),
        store_(store),
        fetcher_(fetcher),
        direct_(direct),
        manifest_(manifest),
        reporter_(reporter) {}

  /// Lists the packages that installing `target` takes and that the store lacks, build dependencies included.
  [[nodiscard]] std::vector<lock::Package> missing(const lock::Target& target) const;
  /// Returns the URL of a package's file on the mirror that is in use. For a direct package it is the `location`.
  fetch::Url locate(const lock::Package& package, Platform platform);
  void fetch_missing(const lock::Target& target);

 private:
  struct Located {
    std::vector<store::Artifact> artifacts;
    std::optional<Error> lacking;  // This is the error for a package that the source's next mirror may have.
  };

  [[nodiscard]] std::string unmasked_url(const lock::UrlOrigin& origin) const;
  Located locate_all(const std::vector<lock::Package>& packages, Platform platform);
  void fetch_from_current_mirrors(const lock::Target& target);
  bool have_moved(const std::vector<lock::Package>& packages, Platform platform, const Located& tried,
                  const Error& not_found);

  registry::Registry& registry_;
  const store::Store& store_;
  fetch::Fetcher& fetcher_;
  DirectSources& direct_;
  const manifest::Manifest* manifest_;
  Reporter& reporter_;
};

}  // namespace gpuenv::distribution
