#include "gpuenv/resolve/search.hpp"

#include "search/conda_listing.hpp"
#include "search/pypi_listing.hpp"

namespace gpuenv::resolve {
namespace {

bool counts_as_newest(const FoundRelease& release) {
  return !release.is_yanked && !release.is_prerelease;
}

/// Tells whether a release beyond the limit is locked, or is the newest that fits some target.
bool is_notable(Listing& listing, const FoundRelease& release, const Strings& newest_fits) {
  for (std::size_t i = 0; i < newest_fits.size(); ++i) {
    if (listing.is_locked(release.version, i) ||
        (newest_fits[i].empty() && counts_as_newest(release) &&
         listing.judge(release.version, i).verdict != nvidia::Verdict::refuse)) {
      return true;
    }
  }
  return false;
}

}  // namespace

SearchResult search(const manifest::Manifest& manifest, const std::vector<SearchTarget>& targets,
                    const SearchQuery& query, distribution::MetadataProvider& metadata) {
  const std::unique_ptr<Listing> listing = query.conda ? conda_listing(manifest, targets, *query.conda, metadata)
                                                       : pypi_listing(manifest, targets, query, metadata);
  std::vector<FoundRelease> releases = listing->releases();
  SearchResult result{listing->sources(), {}, releases.size(), Strings(targets.size())};
  for (FoundRelease& release : releases) {
    const bool is_beyond = query.limit && result.releases.size() >= *query.limit;
    if (is_beyond && !is_notable(*listing, release, result.newest_fits)) continue;
    release.is_excluded = lateness(release.day, manifest.exclude_newer) > 0;
    for (std::size_t i = 0; i < targets.size(); ++i) {
      ReleaseFit& fit = release.fits.emplace_back(listing->judge(release.version, i));
      fit.is_locked = listing->is_locked(release.version, i);
      if (result.newest_fits[i].empty() && counts_as_newest(release) && fit.verdict != nvidia::Verdict::refuse) {
        result.newest_fits[i] = release.version;
      }
    }
    result.releases.push_back(std::move(release));
  }
  return result;
}

}  // namespace gpuenv::resolve
