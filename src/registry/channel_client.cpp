#include "gpuenv/registry/channel_client.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "gpuenv/archive/zstd.hpp"
#include "gpuenv/base/waits.hpp"
#include "gpuenv/base/worker_pool.hpp"

namespace gpuenv::registry {
namespace {

constexpr std::uint64_t max_repodata_size = 2'000'000'000;

/// Returns the request header that asks whether this response is still current. It is empty if the server sent neither
/// an ETag nor a date.
std::string validator_of(const fetch::Response& response) {
  if (const std::string tag = response.header("etag"); !tag.empty()) return "If-None-Match: " + tag;
  const std::string date = response.header("last-modified");
  return date.empty() ? "" : "If-Modified-Since: " + date;
}

/// Loads one subdir's repodata. It uses the cached copy if that is still current, then repodata.json.zst if that exists
/// and is intact, and otherwise repodata.json.
class SubdirLoader {
 public:
  SubdirLoader(fetch::Cache& cache, const fetch::Url& channel, std::string subdir)
      : cache_(cache),
        subdir_(std::move(subdir)),
        url_(channel / subdir_ / "repodata.json"),
        compressed_url_(channel / subdir_ / "repodata.json.zst"),
        path_(url_.local_path() ? fs::path() : cache.file_for("repodata " + url_.without_credentials().str())),
        saved_(conda::Repodata::open(path_, subdir_)) {
    if (cache.fetcher().offline() && saved_) return;
    fetch::Request request{compressed_url_};
    if (saved_ && !saved_->validator().empty()) request.headers.push_back(saved_->validator());
    compressed_ = cache.fetcher().offline() ? cache.page(request.url) : cache.fetcher().get(request);
  }

  /// Waits for the repodata. Returns nullopt when the channel lacks the subdir.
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
      if (error.cause() != Cause::none) throw Error(*damage);  // The plain file would exceed the same limit.
    }
    if (response.ok() && !damage) {
      return kept({std::move(text), subdir_, fetch::redacted(url_)}, validator_of(response));
    }
    response = cache_.page(fetch::Request{.url = url_, .size_limit = max_repodata_size})();
    if (response.ok()) return read_plain(std::move(response));
    if (damage) throw Error(*damage);
    if (response.status != 404) throw response.as_error();
    static_cast<void>(cache_.page(compressed_url_)());  // This caches its absence for offline runs.
    return std::nullopt;
  }

 private:
  [[nodiscard]] conda::Repodata read_plain(fetch::Response response) const {
    try {
      // An empty file is valid repodata, but only if the server really meant to send nothing.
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
      return repodata;  // The next run fetches it again.
    }
    return repodata;
  }

  fetch::Cache& cache_;
  std::string subdir_;
  fetch::Url url_;
  fetch::Url compressed_url_;
  fs::path path_;
  std::optional<conda::Repodata> saved_;
  fetch::Pending compressed_;
};

}  // namespace

void ChannelClient::load() {
  if (!subdirs_.empty()) return;
  const auto load_subdir = [this, source = AwaitedSource::current()](const std::string& subdir) {
    const AwaitedSource awaited(source);
    return SubdirLoader(cache_, url_, subdir).finish();
  };
  WorkerPool pool(2);
  auto native = pool.submit([&] { return load_subdir(to_string(platform_)); });
  auto noarch = pool.submit([&] { return load_subdir("noarch"); });
  show_waits_until(native);
  show_waits_until(noarch);
  std::map<std::string, conda::Repodata> loaded;
  if (auto own = native.get()) loaded.emplace(to_string(platform_), std::move(*own));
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

fetch::Url ChannelClient::file_url(const std::string& subdir, const std::string& file) const {
  fetch::Url directory = url_ / subdir / "";
  if (const auto loaded = subdirs_.find(subdir); loaded != subdirs_.end() && !loaded->second.base_url().empty()) {
    directory = directory.join(fetch::Url(loaded->second.base_url()));
  }
  return directory / fetch::percent_encode(file);
}

}  // namespace gpuenv::registry
