#include "gpuenv/registry/channel_client.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <future>
#include <tuple>
#include <utility>

#include "gpuenv/archive/unpack.hpp"
#include "gpuenv/fetch/url.hpp"

namespace gpuenv::registry {
namespace {

constexpr std::uint64_t max_repodata_size = 2'000'000'000;

/// The header that asks whether this answer still holds; empty when the server gave no means to.
std::string validator_of(const fetch::Response& response) {
  if (const std::string tag = response.header("etag"); !tag.empty()) return "If-None-Match: " + tag;
  const std::string date = response.header("last-modified");
  return date.empty() ? "" : "If-Modified-Since: " + date;
}

/// One subdir on its way: from the cache if that still holds; else from the compressed file, where there is a sound
/// one; else from the plain one.
class SubdirLoader {
 public:
  SubdirLoader(fetch::Cache& cache, const std::string& channel, std::string subdir)
      : cache_(cache),
        subdir_(std::move(subdir)),
        url_(fmt::format("{}/{}/repodata.json", channel, subdir_)),
        path_(fetch::local_path(url_) ? fs::path() : cache.file_for("repodata " + fetch::without_credentials(url_))),
        saved_(conda::Repodata::open(path_, subdir_)) {
    if (cache.fetcher().offline() && saved_) return;
    fetch::Request request{url_ + ".zst"};
    if (saved_ && !saved_->validator().empty()) request.headers.push_back(saved_->validator());
    compressed_ = cache.fetcher().offline() ? cache.page(request.url) : cache.fetcher().get(request);
  }

  /// Nothing when the channel lacks it.
  std::optional<conda::Repodata> finish() {
    if (!compressed_) return std::move(saved_);
    fetch::Response response = compressed_();
    if (response.status == 304 && saved_) return std::move(saved_);
    std::optional<Error> damage;
    std::string text;
    try {
      if (response.ok()) text = archive::decompress_zstd(std::exchange(response.body, {}), max_repodata_size);
    } catch (const Error& error) {
      damage = error.within(fetch::redacted(response.url));
      if (error.cause() != Cause::none) throw Error(*damage);  // past a limit, as the plain one would be
    }
    if (response.ok() && !damage) {
      return kept({std::move(text), subdir_, fetch::redacted(url_)}, validator_of(response));
    }
    response = cache_.page(fetch::Request{.url = url_, .size_limit = max_repodata_size})();
    if (response.ok()) return read_plain(std::move(response));
    if (damage) throw Error(*damage);
    if (response.status != 404) throw response.as_error();
    static_cast<void>(cache_.page(url_ + ".zst")());  // so that its absence is known offline too
    return std::nullopt;
  }

 private:
  [[nodiscard]] conda::Repodata read_plain(fetch::Response response) const {
    try {
      // An empty file is valid repodata, if that is really all that the server meant to send.
      if (response.body.empty() && !response.is_delimited) {
        throw Error(Failure::download, fetch::redacted(url_) + " was cut short");
      }
      return kept({std::move(response.body), subdir_, fetch::redacted(url_)}, "");
    } catch (const Error&) {
      cache_.forget_page(url_);
      throw;
    }
  }

  [[nodiscard]] conda::Repodata kept(conda::Repodata repodata, const std::string& validator) const {
    try {
      if (!path_.empty() && fetch::masked(repodata.base_url()) == repodata.base_url()) repodata.save(path_, validator);
    } catch (const std::exception&) {
      return repodata;  // the next run fetches it again
    }
    return repodata;
  }

  fetch::Cache& cache_;
  std::string subdir_;
  std::string url_;
  fs::path path_;
  std::optional<conda::Repodata> saved_;
  fetch::Pending compressed_;
};

}  // namespace

void ChannelClient::load() {
  if (!subdirs_.empty()) return;
  const auto load_subdir = [this](const std::string& subdir) { return SubdirLoader(cache_, url_, subdir).finish(); };
  auto noarch = std::async(std::launch::async, load_subdir, "noarch");
  std::map<std::string, conda::Repodata> loaded;
  if (auto own = load_subdir(to_string(platform_))) loaded.emplace(to_string(platform_), std::move(*own));
  if (auto shared = noarch.get()) loaded.emplace("noarch", std::move(*shared));
  if (loaded.empty()) {
    throw Error(Failure::download, fetch::redacted(url_) + " is not a conda channel: it has no noarch/repodata.json");
  }
  subdirs_ = std::move(loaded);
}

const std::vector<conda::Record>& ChannelClient::records(const std::string& name) {
  load();
  const auto [entry, added] = records_.try_emplace(name);
  if (added) {
    for (const auto& [subdir, repodata] : subdirs_) {
      for (conda::Record& record : repodata.records(name)) entry->second.push_back(std::move(record));
    }
    std::sort(entry->second.begin(), entry->second.end(), conda::ranks_before);
  }
  return entry->second;
}

Strings ChannelClient::names() {
  load();
  Strings names;
  for (const auto& [subdir, repodata] : subdirs_) {
    for (std::string& name : repodata.names()) names.push_back(std::move(name));
  }
  std::sort(names.begin(), names.end());
  return names;
}

std::string ChannelClient::file_url(const std::string& subdir, const std::string& file) const {
  std::string directory = fmt::format("{}/{}/", url_, subdir);
  if (const auto loaded = subdirs_.find(subdir); loaded != subdirs_.end() && !loaded->second.base_url().empty()) {
    directory = fetch::resolve_link(directory, loaded->second.base_url());
    if (!directory.ends_with('/')) directory += '/';
  }
  return directory + fetch::percent_encode(file);
}

}  // namespace gpuenv::registry
