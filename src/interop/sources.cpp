#include "sources.hpp"

#include <fmt/core.h>

#include "gpuenv/fetch/url.hpp"
#include "gpuenv/manifest/manifest.hpp"
#include "gpuenv/manifest/sites.hpp"
#include "gpuenv/python/index_page.hpp"

namespace gpuenv::interop {
namespace {

using Role = ListedIndex::Role;

/// As a manifest in `directory` has to spell it.
std::string address_of(const ListedIndex& index, const fs::path& directory) {
  if (fetch::is_http(index.url)) {
    return index.url + (index.is_flat && !python::is_page_of_links(index.url) ? "#links" : "");
  }
  if (index.url.empty() || contains(index.url, "://") || index.url.starts_with('/') || index.url.starts_with('$')) {
    return index.url;
  }
  return "./" +
         (fs::absolute(index.file).parent_path() / index.url).lexically_normal().lexically_relative(directory).string();
}

bool is_public_channel(std::string_view channel) {
  while (channel.ends_with('/')) channel.remove_suffix(1);
  return contains(Strings{"", "*", "defaults", "main", "free", "anaconda", "conda-forge", "pytorch", "nvidia"},
                  channel.substr(channel.rfind('/') + 1));
}

}  // namespace

SourceImporter::SourceImporter(const Listing& listing, const fs::path& directory, Secrets secrets, Wanted& wanted,
                               Imported& result)
    : listing_(listing), secrets_(secrets), wanted_(wanted), result_(result) {
  Strings in_place_of_pypi;
  for (const ListedIndex& index : listing.indexes) {
    if (manifest::is_frameworks_site(index.url)) {
      indexes_.emplace(lower(index.name), "");
      result.dropped.push_back(fetch::redacted(index.url) +
                               ": a framework's own index is used where the build needs it");
      continue;
    }
    const std::string name = index.role == Role::pypi ? "pypi" : free_name(index.name, "index");
    indexes_.emplace(lower(index.name), name);
    declare(name, address_of(index, directory));
    if (index.role == Role::last) in_place_of_pypi.push_back(name);
    if (index.role != Role::first) continue;
    wanted.indexes.push_back(name);
    result.guessed.push_back(fmt::format("each package that {} has comes from there, and not from PyPI",
                                         index.url.empty() ? name : fetch::redacted(index.url)));
  }
  if (in_place_of_pypi.empty() && !wanted.indexes.empty()) in_place_of_pypi.emplace_back("pypi");
  wanted.indexes.insert(wanted.indexes.end(), in_place_of_pypi.begin(), in_place_of_pypi.end());
}

std::string SourceImporter::free_name(const std::string& given, const char* stem) const {
  const auto is_free = [&](const std::string& name) {
    return manifest::is_valid_name(name) && !wanted_.sources.contains(name) &&
           !contains(manifest::standard_sources(), lower(name));
  };
  std::string name = given;
  for (std::size_t number = wanted_.sources.size() + 1; !is_free(name); ++number) name = stem + std::to_string(number);
  return name;
}

void SourceImporter::declare(const std::string& name, const std::string& url) {
  // pip and PDM expand variables in a URL, most often for its credentials.
  const bool drops_secrets = secrets_ == Secrets::drop || contains(url, "${");
  std::string& address = wanted_.sources[name] = drops_secrets ? fetch::masked(fetch::without_credentials(url)) : url;
  if (address != url) {
    result_.dropped.push_back("the credentials of " + fetch::redacted(url) + ": they belong in ~/.netrc");
  }
  if (contains(address, "***") || contains(address, "${")) address.clear();
  if (address.empty()) {
    result_.guessed.push_back(
        fmt::format("the source {0} has no address yet; give one with 'gpuenv config set {0} URL'", name));
  }
}

std::string SourceImporter::source_of(const std::string& project) {
  const auto named = listing_.index_names.find(project);
  if (named == listing_.index_names.end()) return "";
  const std::string key = lower(named->second);
  if (key == "pypi" && !indexes_.contains(key)) return wanted_.indexes.empty() ? "" : "pypi";
  // The tool's own configuration, which is not in the project, may define it.
  if (!indexes_.contains(key)) declare(indexes_[key] = free_name(named->second, "index"), "");
  return indexes_[key];
}

std::string SourceImporter::source_of_channel(const std::string& channel) {
  if (is_public_channel(channel)) return "";
  if (!channels_.contains(channel)) {
    const std::string name = free_name(channel, "channel");
    declare(channels_[channel] = name, contains(channel, "://") ? channel : "");
  }
  return channels_[channel];
}

void SourceImporter::drop_channels() {
  for (const std::string& channel : listing_.channels) {
    if (channel == "conda-forge" || channels_.contains(channel)) continue;
    const std::string line = fmt::format("the channel {}: packages come from conda-forge, unless written CHANNEL::NAME",
                                         fetch::redacted(channel));
    result_.dropped.push_back(line);
    if (contains(channel, "://") && !is_public_channel(channel)) {
      result_.warnings.push_back("nothing is taken from " + line);
    }
  }
}

OwnOrigins own_origins(const fs::path& pyproject) {
  const Listing listing = read_listing(pyproject);
  Wanted wanted;
  Imported unused;
  SourceImporter sources(listing, pyproject.parent_path(), Secrets::drop, wanted, unused);
  OwnOrigins origins{listing.direct_projects, !wanted.indexes.empty()};
  for (const auto& [project, index] : listing.index_names) {
    if (!contains(Strings{"", "pypi"}, sources.source_of(project))) origins.projects.push_back(project);
  }
  return origins;
}

}  // namespace gpuenv::interop
