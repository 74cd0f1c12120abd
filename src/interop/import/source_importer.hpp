#pragma once

#include "import/dependency_file.hpp"
#include "import/manifest_draft.hpp"

namespace gpuenv::interop {

/// Turns another tool's indexes and channels into a manifest's `sources` and `indexes`.
class SourceImporter {
 public:
  /// Declares all of the file's indexes except the frameworks' own. The manifest is to be written into `directory`.
  SourceImporter(const DependencyFile& declared, const fs::path& directory, Secrets secrets, ManifestDraft& draft,
                 ImportResult& result);

  /// Returns the source that the file, or one of its groups, ties a Python package to. The result is empty if there is
  /// none, or if it is a framework's own index.
  std::string source_of(const std::string& project, const DependencyFile& part);
  /// Returns the URL of an index that a group asks for every package while the manifest does not, or an empty string.
  [[nodiscard]] std::string unasked_index(const DependencyFile& group) const;
  /// Returns the source for a conda channel's name or URL. The result is empty for a channel that conda-forge replaces.
  std::string source_of_channel(const std::string& channel);
  /// Reports the file's channels that no package has named.
  void drop_channels();

 private:
  [[nodiscard]] std::string free_name(const std::string& given, const char* stem) const;
  std::string source_of_index(const DeclaredIndex& index);
  void declare(const std::string& name, const std::string& url);

  const DependencyFile& declared_;
  fs::path directory_;
  Secrets secrets_;
  ManifestDraft& draft_;
  ImportResult& result_;
  TextMap indexes_;   // This maps the file's names of indexes, in lower case, to sources.
  TextMap urls_;      // This maps the URLs of indexes to sources.
  TextMap channels_;  // This maps the file's channels to sources.
};

}  // namespace gpuenv::interop
