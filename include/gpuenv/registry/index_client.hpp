#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "gpuenv/fetch/cache.hpp"
#include "gpuenv/python/index_page.hpp"

namespace gpuenv::registry {

/// Reads one Python index, which may be a server with the Simple API, a page of links, or a directory of files.
class IndexClient {
 public:
  struct Options {
    // An optional index that is missing counts as empty, because a mirror may hold only some of a framework's
    // subindexes.
    bool is_optional = false;
    bool denies_what_it_lacks = false;  // The frameworks' own indexes answer with status 403 in place of 404.
  };

  IndexClient(fetch::Url url, fetch::Cache& cache, Options options)
      : url_(std::move(url)), cache_(cache), options_(options) {}

  /// Starts fetching a package's page.
  void prefetch(const std::string& package);
  /// Returns a package's files, of which there are none if the index lacks it. The reference stays valid.
  const std::vector<python::IndexFile>& files(const std::string& package);
  /// Reads a wheel's METADATA from the file beside it (PEP 658), or else by range requests. Returns nullopt when the
  /// index allows neither.
  std::optional<std::string> wheel_metadata(const python::IndexFile& wheel);

 private:
  [[nodiscard]] fetch::Url page_url(const std::string& package) const;
  [[nodiscard]] fetch::Pending request_page(const std::string& package) const;
  [[nodiscard]] std::optional<std::string> read_sidecar(const python::IndexFile& wheel) const;
  std::optional<std::string> read_by_ranges(const python::IndexFile& wheel);

  fetch::Url url_;
  fetch::Cache& cache_;
  Options options_;
  std::map<std::string, fetch::Pending> requested_;
  std::map<std::string, std::vector<python::IndexFile>> files_;
  bool serves_ranges_ = true;
};

}  // namespace gpuenv::registry
