// A group holds packages and variables, but no stack. So a framework stays under its `pip`, and nothing in a group
// changes the top level's framework, Python, CUDA or date.
#pragma once

#include "import/python_versions.hpp"
#include "import/source_importer.hpp"

namespace gpuenv::interop {

struct GroupSettings {
  fs::path directory;  // The manifest is to be written here.
  Pythons pythons;     // The top level admits these.
  /// The top level needs packages that a lockfile pins only for its groups, so those pins cannot be constraints.
  bool has_inferred_framework = false;
  std::vector<EnvironmentDraft> environments;  // These have the stack that their groups ask for.
};

/// Adds the groups of `declared` to a draft whose top level is complete, and reports each entry that it leaves out.
void import_groups(const DependencyFile& declared, const GroupSettings& settings, SourceImporter& sources,
                   ManifestDraft& draft, ImportResult& result);

}  // namespace gpuenv::interop
