#include "gpuenv/resolve/catalog.hpp"

#include <algorithm>

#include "gpuenv/fetch/url.hpp"
#include "gpuenv/manifest/sites.hpp"

namespace gpuenv::resolve {
namespace {

bool is_there(const fetch::Response& response) {
  if (!response.ok() && response.status != 404) throw response.as_error();
  return response.ok();
}

}  // namespace

conda::Channel& Catalog::channel(const std::string& source, Platform platform) {
  const std::string address = address_of_(source);
  return channels_.try_emplace({address, platform}, address, platform, cache_).first->second;
}

python::Index& Catalog::index(const std::string& source) {
  const auto [name, place] = cut(source, "/");
  const std::string address = address_of_(std::string(name)) + (place.empty() ? "" : "/" + std::string(place));
  if (const auto known = indexes_.find(address); known != indexes_.end()) return known->second;
  // A manifest may also name a part of a framework's site, or of its mirror, as a source of its own.
  const Strings& makers = manifest::framework_sources();
  const bool is_pypi = name == "pypi";
  const bool is_frameworks = !place.empty() || manifest::is_frameworks_site(address) ||
                             std::any_of(makers.begin(), makers.end(), [&](const std::string& maker) {
                               return !is_pypi && (address + "/").starts_with(address_of_(maker) + "/");
                             });
  return indexes_.try_emplace(address, address, cache_, python::Index::Options{!place.empty(), is_frameworks})
      .first->second;
}

std::string Catalog::file_url(const std::string& source, const std::string& path) const {
  // NVIDIA's addresses have a plain plus.
  return address_of_(source) + "/" + replace_all(fetch::percent_encode(path), "%2B", "+");
}

bool Catalog::has_file(const std::string& source, const std::string& path) {
  const std::string url = file_url(source, path);
  if (!files_.contains(url)) files_[url] = is_there(cache_.fetcher().get({.url = url, .headers_only = true})());
  return files_[url];
}

const Value& Catalog::document(const std::string& source, const std::string& path) {
  const std::string url = file_url(source, path);
  if (const auto known = documents_.find(url); known != documents_.end()) return known->second;
  const fetch::Response response = cache_.page(url)();
  return documents_[url] = is_there(response) ? parse_json(response.body, fetch::redacted(url)) : Value();
}

Error source_error(const Error& error, const std::string& source) {
  if (error.failure() != Failure::download) return error;
  const std::string name(cut(source, "/").first);
  return error.within("source '" + name + "'")
      .from_source(name)
      .with_hint(error.hints().empty() ? "'gpuenv config' shows where its address comes from" : "");
}

}  // namespace gpuenv::resolve
