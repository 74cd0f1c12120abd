#include "outdated/newer_releases.hpp"

#include "conda/prereleases.hpp"
#include "stack/builds.hpp"

namespace gpuenv::resolve {
namespace {

python::Version without_label(const recipe::Recipe* framework, python::Version version) {
  version.local.clear();
  if (framework != nullptr && !framework->label_of(version).empty()) version.post.reset();
  return version;
}

template <class Version>
std::vector<NewerRelease> newest_first(const std::map<Version, std::optional<Day>>& days) {
  std::vector<NewerRelease> releases;
  for (auto each = days.rbegin(); each != days.rend(); ++each) releases.push_back({each->first.str(), each->second});
  return releases;
}

std::vector<NewerRelease> on_channel(const ResolveRequest& request, const lock::Package& package,
                                     distribution::MetadataProvider& metadata) {
  const conda::Version own = conda::Version::parse(package.version).value_or(conda::Version());
  std::map<conda::Version, std::optional<Day>> days;
  for (const conda::Record& record : metadata.conda_records(package.source(), request.host.platform, package.name)) {
    if (record.version <= own || is_prerelease(record.version)) continue;
    days[record.version] = earlier(days[record.version], day_of(record));
  }
  return newest_first(days);
}

std::vector<NewerRelease> on_index(const ResolveRequest& request, const lock::Package& package,
                                   distribution::MetadataProvider& metadata) {
  const recipe::Recipe* framework = framework_of(request, package.name);
  const python::Version own =
      without_label(framework, python::Version::parse(package.version).value_or(python::Version()));
  std::map<python::Version, std::optional<Day>> days;
  for (const std::string& index : std::set{index_of_releases(request, package), package.source_path()}) {
    for (const python::IndexFile& file : metadata.index_files(index, package.name)) {
      const python::Version version = without_label(framework, file.parsed.version);
      if (version <= own || file.yanked || (version.is_prerelease() && !request.manifest.prereleases)) continue;
      days[version] = earlier(days[version], day_of(file));
    }
  }
  return newest_first(days);
}

}  // namespace

std::string index_of_releases(const ResolveRequest& request, const lock::Package& package) {
  const bool is_of_a_build =
      package.source_path() != package.source() || framework_of(request, package.name) != nullptr;
  return is_of_a_build ? request.index_of(package.name) : package.source_path();
}

std::vector<NewerRelease> newer_releases(const ResolveRequest& request, const lock::Package& package,
                                         distribution::MetadataProvider& metadata) {
  return package.is_conda() ? on_channel(request, package, metadata) : on_index(request, package, metadata);
}

std::string without_label(const ResolveRequest& request, const lock::Package& package) {
  const auto version = package.is_conda() ? std::nullopt : python::Version::parse(package.version);
  return version ? without_label(framework_of(request, package.name), *version).str() : package.version;
}

}  // namespace gpuenv::resolve
