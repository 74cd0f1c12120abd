#pragma once

#include <functional>
#include <map>

#include "gpuenv/base/value.hpp"
#include "gpuenv/conda/channel.hpp"
#include "gpuenv/python/index.hpp"

namespace gpuenv::resolve {

/// Channels and indexes by the name of their source. An address is asked for at each use, so a source
/// that is not needed need not have one. When a source's address changes, what was handed out stays valid.
class Catalog {
 public:
  using AddressOf = std::function<std::string(const std::string& source)>;

  Catalog(AddressOf address_of, fetch::Cache& cache) : address_of_(std::move(address_of)), cache_(cache) {}

  conda::Channel& channel(const std::string& source, Platform platform);
  /// `source` may go on with a place under it: "pytorch/cu118".
  python::Index& index(const std::string& source);
  /// For a source that is a plain tree of files, by their paths in it.
  [[nodiscard]] std::string file_url(const std::string& source, const std::string& path) const;
  bool has_file(const std::string& source, const std::string& path);
  /// A JSON file; null when the source lacks it.
  const Value& document(const std::string& source, const std::string& path);
  [[nodiscard]] fetch::Cache& cache() const { return cache_; }

 private:
  AddressOf address_of_;
  fetch::Cache& cache_;
  std::map<std::pair<std::string, Platform>, conda::Channel> channels_;
  std::map<std::string, python::Index> indexes_;
  std::map<std::string, bool> files_;  // by URL
  std::map<std::string, Value> documents_;
};

/// `error` as the failure of a source, with the way to its settings.
Error source_error(const Error& error, const std::string& source);

}  // namespace gpuenv::resolve
