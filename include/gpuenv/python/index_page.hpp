// A package's page on a Python index: the Simple API as HTML or JSON, or a plain page of links.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "gpuenv/fetch/fetcher.hpp"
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

}  // namespace gpuenv::python
