#pragma once

#include "gpuenv/fetch/fetcher.hpp"

namespace gpuenv::fetch {

/// What was fetched or worked out before, on disk. It may be deleted at any time, and a directory that
/// cannot be written only makes things slower.
class Cache {
 public:
  Cache(Fetcher& fetcher, fs::path directory) : fetcher_(fetcher), directory_(std::move(directory)) {}

  /// A page that may change: revalidated by ETag or date, and taken as it is when offline.
  Pending page(const std::string& url, const std::string& accept = "");
  Pending page(Request request);
  /// For a page that turned out to be damaged, which the server would otherwise go on confirming by its ETag.
  void forget_page(const std::string& url) const;

  /// Facts that do not change, under any `key`.
  [[nodiscard]] std::optional<std::string> recall(const std::string& key) const;
  void remember(const std::string& key, std::string_view text) const;

  /// A path for what its caller reads and writes itself.
  [[nodiscard]] fs::path file_for(const std::string& key) const { return directory_ / "files" / Sha256::of(key).hex(); }

  [[nodiscard]] Fetcher& fetcher() const { return fetcher_; }

 private:
  Fetcher& fetcher_;
  fs::path directory_;
};

}  // namespace gpuenv::fetch
