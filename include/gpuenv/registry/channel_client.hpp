#pragma once

#include <map>
#include <memory>

#include "gpuenv/base/platform.hpp"
#include "gpuenv/conda/repodata.hpp"
#include "gpuenv/fetch/cache.hpp"

namespace gpuenv::registry {

/// Reads a channel's packages for one platform, noarch included. Nothing is fetched before it is asked for.
class ChannelClient {
 public:
  ChannelClient(fetch::Url url, Platform platform, fetch::Cache& cache)
      : url_(std::move(url)), platform_(platform), cache_(cache) {}

  /// Fetches the repodata, unless that has already happened. A channel without any throws Failure::download.
  void load();
  /// Returns a package's builds in the order of `conda::ranks_before`.
  const std::vector<conda::Record>& records(const std::string& name);
  Strings names();
  /// Returns the URL of a file. It lies beside the repodata, unless that has been loaded and gives another base URL.
  [[nodiscard]] fetch::Url file_url(const std::string& subdir, const std::string& file) const;

 private:
  fetch::Url url_;
  Platform platform_;
  fetch::Cache& cache_;
  std::map<std::string, conda::Repodata> subdirs_;
  std::map<std::string, std::vector<conda::Record>> records_;
};

}  // namespace gpuenv::registry
