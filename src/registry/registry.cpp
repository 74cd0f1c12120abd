#include "gpuenv/registry/registry.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "gpuenv/manifest/standard_sources.hpp"

namespace gpuenv::registry {
namespace {

bool is_there(const fetch::Response& response) {
  if (!response.ok() && response.status != 404) throw response.as_error();
  return response.ok();
}

}  // namespace

ChannelClient& Registry::channel(const std::string& source, Platform platform) {
  const fetch::Url url = sources_.url(source);
  return channels_.try_emplace({url.str(), platform}, url, platform, cache_).first->second;
}

IndexClient& Registry::index(const std::string& name) {
  const std::string source(cut(name, "/").first);
  const std::string subindex(cut(name, "/").second);
  const fetch::Url url = subindex.empty() ? sources_.url(source) : sources_.url(source) / subindex;
  if (const auto known = indexes_.find(url); known != indexes_.end()) return known->second;

  // A manifest may also name a part of a framework's site, or of its mirror, as a source of its own.
  const auto is_under = [&](const std::string& other) {
    return (url / "").str().starts_with((sources_.url(other) / "").str());
  };
  const bool is_frameworks = !subindex.empty() || manifest::is_framework_index(url.str()) ||
                             (source != "pypi" && std::ranges::any_of(manifest::framework_sources(), is_under));
  const IndexClient::Options options{.is_optional = !subindex.empty(), .denies_what_it_lacks = is_frameworks};
  return indexes_.try_emplace(url, url, cache_, options).first->second;
}

fetch::Url Registry::file_url(const std::string& source, const std::string& path) const {
  // NVIDIA's server wants a plus sign unescaped.
  return sources_.url(source) / replace_all(fetch::percent_encode(path), "%2B", "+");
}

bool Registry::has_file(const std::string& source, const std::string& path) {
  const fetch::Url url = file_url(source, path);
  if (!files_.contains(url)) files_[url] = is_there(cache_.fetcher().get({.url = url, .headers_only = true})());
  return files_[url];
}

const Value& Registry::document(const std::string& source, const std::string& path) {
  const fetch::Url url = file_url(source, path);
  if (const auto known = documents_.find(url); known != documents_.end()) return known->second;
  const fetch::Response response = cache_.page(url)();
  return documents_[url] = is_there(response) ? parse_json(response.body, fetch::redacted(url)) : Value();
}

bool Registry::fail_over(const Error& error) {
  if (error.failure() != Failure::download || !sources_.fail_over(error.source())) return false;
  reporter_.warn(fmt::format("{}; trying {}", error.what(), fetch::redacted(sources_.url(error.source()))));
  return true;
}

Error Registry::source_error(const Error& error, const std::string& source) {
  if (error.failure() != Failure::download || !error.source().empty()) return error;
  const std::string name(cut(source, "/").first);
  return error.within("source '" + name + "'")
      .from_source(name)
      .with_hint(error.hints().empty() ? "'gpuenv config' shows where its URL comes from" : "");
}

}  // namespace gpuenv::registry
