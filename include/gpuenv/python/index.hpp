// Python package indexes: the Simple API as HTML or JSON, a page of links, or a folder of files.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "gpuenv/fetch/cache.hpp"
#include "gpuenv/python/file_name.hpp"
#include "gpuenv/python/metadata.hpp"

namespace gpuenv::python {

/// One file that an index offers.
struct IndexFile {
  std::string file;
  FileName parsed;
  std::string page;  // the address that `link` is relative to
  std::string link;
  std::optional<Sha256> sha256;
  std::optional<std::uint64_t> size;
  std::string requires_python;
  std::string uploaded;  // ISO 8601; empty when the index does not say
  bool yanked = false;
  bool has_sidecar = false;  // its metadata is at the same address plus ".metadata"
  std::optional<Sha256> sidecar_sha256;

  [[nodiscard]] std::string url() const;
};

/// The wheels and source distributions of `project` on a page; other links are left out.
std::vector<IndexFile> parse_index_page(const fetch::Response& page, const std::string& project);

/// Whether the URL is that of one page with links to all files, as pip's --find-links takes: it ends in .html or
/// #links.
bool is_page_of_links(std::string_view url);

class Index {
 public:
  struct Options {
    bool is_optional = false;  // if it is not there, it counts as empty: a mirror may hold only some of a maker's
    bool denies_what_it_lacks = false;  // with status 403, as the frameworks' own indexes do
  };

  Index(std::string url, fetch::Cache& cache, Options options)
      : url_(std::move(url)), cache_(cache), options_(options) {}

  /// Starts fetching a project's page.
  void prefetch(const std::string& project);
  /// None for a project that the index lacks. The reference stays valid.
  const std::vector<IndexFile>& files(const std::string& project);
  /// A wheel's METADATA from its sidecar, else by range requests. Nothing when the index allows neither.
  std::optional<std::string> wheel_metadata(const IndexFile& wheel);

 private:
  [[nodiscard]] std::string page_url(const std::string& project) const;
  [[nodiscard]] fetch::Pending request_page(const std::string& project) const;
  [[nodiscard]] std::optional<std::string> read_sidecar(const IndexFile& wheel) const;
  std::optional<std::string> read_by_ranges(const IndexFile& wheel);

  std::string url_;
  fetch::Cache& cache_;
  Options options_;
  std::map<std::string, fetch::Pending> requested_;
  std::map<std::string, std::vector<IndexFile>> files_;
  bool serves_ranges_ = true;
};

}  // namespace gpuenv::python
