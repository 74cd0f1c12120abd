#pragma once

#include "gpuenv/conda/match_spec.hpp"
#include "gpuenv/python/requirement.hpp"
#include "import/source_importer.hpp"

namespace gpuenv::interop {

/// Tells whether a conda version is free of wildcards and ranges.
bool is_wildcard_free(const std::string& version);
/// Tells whether a line for pip names a path or a URL. `requirement` is what the line parses to.
bool is_path_or_url(const std::string& text, const std::optional<python::Requirement>& requirement);
/// Tells whether a requirement has a file URL that leads nowhere on this machine.
bool has_missing_path(const python::Requirement& requirement);

/// Writes the packages that are no part of the stack into the lists of a manifest's top level, or of one of its groups.
class PackageWriter {
 public:
  /// `declared` is the file or the group that lists them. The manifest is to be written into `directory`.
  PackageWriter(const DependencyFile& declared, PackageLists& lists, SourceImporter& sources, fs::path directory,
                Secrets secrets, ImportResult& result)
      : declared_(declared),
        lists_(lists),
        sources_(sources),
        directory_(std::move(directory)),
        secrets_(secrets),
        result_(result) {}

  [[nodiscard]] const DependencyFile& declared() const { return declared_; }
  /// Returns the source that a Python package is tied to, or an empty string.
  std::string source_of(const std::string& project) { return sources_.source_of(project, declared_); }
  /// Returns the URL of an index that a group asks for every package while the manifest does not, or an empty string.
  [[nodiscard]] std::string unasked_index() const { return sources_.unasked_index(declared_); }

  void add_pip(const python::Requirement& requirement);
  /// Adds a path or a URL, and returns its line. A relative path is rewritten to start from the manifest's directory.
  const std::string& add_direct(const Value& entry);
  /// In both of these, `is_exact` says that a bare version means that release, and not its series.
  void add_conda(const conda::MatchSpec& spec, bool is_exact);
  void add_conda_as_pip(const conda::MatchSpec& spec, bool is_exact);

 private:
  const DependencyFile& declared_;
  PackageLists& lists_;
  SourceImporter& sources_;
  fs::path directory_;
  Secrets secrets_;
  ImportResult& result_;
};

}  // namespace gpuenv::interop
