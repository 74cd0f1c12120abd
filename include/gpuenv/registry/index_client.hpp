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
    bool is_optional = false;  // if it is not there, it counts as empty: a mirror may hold only some of a maker's
    bool denies_what_it_lacks = false;  // with status 403, as the frameworks' own indexes do
  };

  IndexClient(std::string url, fetch::Cache& cache, Options options)
      : url_(std::move(url)), cache_(cache), options_(options) {}

  /// Starts fetching a project's page.
  void prefetch(const std::string& project);
  /// None for a project that the index lacks. The reference stays valid.
  const std::vector<python::IndexFile>& files(const std::string& project);
  /// A wheel's METADATA from its sidecar, else by range requests. Nothing when the index allows neither.
  std::optional<std::string> wheel_metadata(const python::IndexFile& wheel);

 private:
  [[nodiscard]] std::string page_url(const std::string& project) const;
  [[nodiscard]] fetch::Pending request_page(const std::string& project) const;
  [[nodiscard]] std::optional<std::string> read_sidecar(const python::IndexFile& wheel) const;
  std::optional<std::string> read_by_ranges(const python::IndexFile& wheel);

  std::string url_;
  fetch::Cache& cache_;
  Options options_;
  std::map<std::string, fetch::Pending> requested_;
  std::map<std::string, std::vector<python::IndexFile>> files_;
  bool serves_ranges_ = true;
};

}  // namespace gpuenv::registry
