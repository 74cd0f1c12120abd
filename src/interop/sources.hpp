// Another tool's indexes and channels as a manifest's `sources` and `indexes`.
#pragma once

#include "listing.hpp"
#include "wanted.hpp"

namespace gpuenv::interop {

class SourceImporter {
 public:
  /// Declares all of the listing's indexes but the frameworks' own. `directory` is where the manifest is to lie.
  SourceImporter(const Listing& listing, const fs::path& directory, Secrets secrets, Wanted& wanted, Imported& result);

  /// The source that the file ties a Python project to; empty when there is none, or when it is a framework's index.
  std::string source_of(const std::string& project);
  /// The source for a conda channel that is given as a name or a URL; empty for those that conda-forge stands in for.
  std::string source_of_channel(const std::string& channel);
  /// Reports the file's channels that no package has named.
  void drop_channels();

 private:
  [[nodiscard]] std::string free_name(const std::string& given, const char* stem) const;
  void declare(const std::string& name, const std::string& url);

  const Listing& listing_;
  Secrets secrets_;
  Wanted& wanted_;
  Imported& result_;
  TextMap indexes_;   // the file's names, in lower case, to ours
  TextMap channels_;  // likewise
};

}  // namespace gpuenv::interop
