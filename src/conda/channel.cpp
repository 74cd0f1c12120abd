#include "gpuenv/conda/channel.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <tuple>

#include "gpuenv/archive/unpack.hpp"
#include "gpuenv/fetch/url.hpp"

namespace gpuenv::conda {
namespace {

constexpr std::uint64_t max_repodata_size = 3'000'000'000;

bool ranks_before(const Record& a, const Record& b) {
  if (a.track_features != b.track_features) return a.track_features < b.track_features;
  if (const auto order = a.version <=> b.version; std::is_neq(order)) return std::is_gt(order);
  return std::tie(a.build_number, a.timestamp, a.file, a.subdir) >
         std::tie(b.build_number, b.timestamp, b.file, b.subdir);
}

/// The compressed file where there is a sound one, else the plain one; nothing when neither exists.
std::optional<std::string> repodata_text(fetch::Cache& cache, const std::string& url,
                                         const fetch::Pending& compressed) {
  std::optional<Error> damage;
  if (const fetch::Response response = compressed(); response.ok()) {
    try {
      return archive::decompress_zstd(response.body, max_repodata_size);
    } catch (const Error& error) {
      damage = error.within(fetch::redacted(response.url));
    }
  }
  fetch::Response response = cache.page(url)();
  if (response.ok()) return std::move(response.body);
  if (damage) throw Error(*damage);
  if (response.status != 404) throw response.as_error();
  return std::nullopt;
}

}  // namespace

bool are_variants(const Record& a, const Record& b) {
  return a.track_features == b.track_features && a.build_number == b.build_number && a.version == b.version;
}

void Channel::load() {
  if (!subdirs_.empty()) return;
  const auto url_of = [&](const std::string& subdir) { return fmt::format("{}/{}/repodata.json", url_, subdir); };
  std::map<std::string, fetch::Pending> compressed;
  for (const std::string& subdir : Strings{to_string(platform_), "noarch"}) {
    compressed[subdir] = cache_.page(url_of(subdir) + ".zst");
  }

  std::map<std::string, Repodata> loaded;
  for (const auto& [subdir, pending] : compressed) {
    if (auto text = repodata_text(cache_, url_of(subdir), pending)) {
      loaded.try_emplace(subdir, std::move(*text), subdir, fetch::redacted(url_of(subdir)));
    }
  }
  if (loaded.empty()) {
    throw Error(Failure::download, fetch::redacted(url_) + " is not a conda channel: it has no noarch/repodata.json");
  }
  subdirs_ = std::move(loaded);
}

const std::vector<Record>& Channel::records(const std::string& name) {
  load();
  const auto [entry, added] = records_.try_emplace(name);
  if (added) {
    for (const auto& [subdir, repodata] : subdirs_) {
      for (Record& record : repodata.records(name)) entry->second.push_back(std::move(record));
    }
    std::sort(entry->second.begin(), entry->second.end(), ranks_before);
  }
  return entry->second;
}

Strings Channel::names() {
  load();
  Strings names;
  for (const auto& [subdir, repodata] : subdirs_) {
    for (std::string& name : repodata.names()) names.push_back(std::move(name));
  }
  std::sort(names.begin(), names.end());
  return names;
}

std::string Channel::file_url(const std::string& subdir, const std::string& file) const {
  std::string folder = fmt::format("{}/{}/", url_, subdir);
  if (const auto loaded = subdirs_.find(subdir); loaded != subdirs_.end() && !loaded->second.base_url().empty()) {
    folder = fetch::resolve_link(folder, loaded->second.base_url());
    if (!folder.ends_with('/')) folder += '/';
  }
  return folder + fetch::percent_encode(file);
}

}  // namespace gpuenv::conda
