// The cache keeps a repodata in a form from which one package's records can be read without the rest. It is written in
// one pass while the JSON arrives, and so has its table at the end:
//
//     gpuenv-repodata 3
//     <file>\0<JSON>\0                 each record, in the order of the JSON
//     <validator>                      the heading begins here
//     <base URL>
//     <name> <offset> <size> ...       one line for each package, sorted by name, with each stretch of its records
//     <size of the records> <size of the heading>
//
// Versions 1 and 2 have the size of the heading and that of the records in their first line, and then the heading
// before the records. Version 1 lacks the records of the key `v3`. It is read without its validator, and so serves only
// offline.
#pragma once

#include <map>
#include <optional>

#include "gpuenv/base/text.hpp"
#include "repodata_scanner.hpp"
#include "spool.hpp"

namespace gpuenv::conda {

class RepodataCache {
 public:
  /// Returns nullopt when the file is missing or incomplete.
  static std::optional<RepodataCache> open(const fs::path& path);

  /// Reads a package's records into `buffer`, and returns views into that.
  [[nodiscard]] std::vector<RawRecord> find(const std::string& name, std::string& buffer) const;
  [[nodiscard]] Strings names() const;
  [[nodiscard]] const std::string& base_url() const { return base_url_; }
  [[nodiscard]] const std::string& validator() const { return validator_; }

 private:
  friend class RepodataCacheWriter;

  explicit RepodataCache(Spool spool) : spool_(std::move(spool)) {}
  [[nodiscard]] std::string_view stretches_of(const std::string& name) const;

  Spool spool_;
  std::uint64_t records_offset_ = 0;
  std::string validator_;
  std::string base_url_;
  std::string table_;
};

class RepodataCacheWriter {
 public:
  /// The records are kept under `directory`.
  explicit RepodataCacheWriter(const fs::path& directory);

  void add(const RawRecord& record);
  /// Replaces the file at `path` atomically, after the last record. Nothing is written if the validator or the base URL
  /// has a line break.
  void save(const fs::path& path, const std::string& validator, const std::string& base_url);
  /// Hands over the records, whether or not they were saved.
  RepodataCache finish(std::string base_url) &&;

 private:
  void end_stretch();
  [[nodiscard]] std::string table() const;

  Spool spool_;
  std::map<std::string, std::string> stretches_;  // The key is a name, and the value is the rest of its line.
  std::string name_;                              // The present stretch has the records of this package.
  std::uint64_t stretch_offset_;
};

}  // namespace gpuenv::conda
