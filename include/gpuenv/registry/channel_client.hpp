#pragma once

#include <map>
#include <memory>

#include "gpuenv/base/platform.hpp"
#include "gpuenv/conda/repodata.hpp"
#include "gpuenv/fetch/cache.hpp"

namespace gpuenv::registry {

/// A channel's packages for one platform, noarch included. Nothing is fetched before it is asked for.
class ChannelClient {
 public:
  ChannelClient(std::string url, Platform platform, fetch::Cache& cache)
      : url_(std::move(url)), platform_(platform), cache_(cache) {}

  /// Fetches the repodata, unless that has happened. A channel without any is Failure::download.
  void load();
  /// Best first: fewest tracked features, then highest version, build number and timestamp.
  const std::vector<conda::Record>& records(const std::string& name);
  Strings names();
  /// Beside the repodata, unless that is loaded and says otherwise.
  [[nodiscard]] std::string file_url(const std::string& subdir, const std::string& file) const;

 private:
  std::string url_;
  Platform platform_;
  fetch::Cache& cache_;
  std::map<std::string, conda::Repodata> subdirs_;
  std::map<std::string, std::vector<conda::Record>> records_;
};

}  // namespace gpuenv::registry
