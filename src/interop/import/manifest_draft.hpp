#pragma once

#include <list>

#include "gpuenv/interop/import_result.hpp"
#include "gpuenv/manifest/manifest.hpp"
#include "gpuenv/manifest/run_settings.hpp"

namespace gpuenv::interop {

struct StackDraft {
  Strings frameworks;
  TextMap versions;  // The keys are "python" and components. An empty value allows any version.
  bool full_toolkit = false;
};

struct PackageLists {
  Strings pip;
  TextMap pip_sources;  // The keys are items of `pip`.
  Strings conda;
  TextMap env;

  [[nodiscard]] bool uses_source(const std::string& source) const;
};

struct GroupDraft {
  std::string name;
  Strings includes;
  PackageLists packages;
};

struct EnvironmentDraft {
  std::string name;
  Strings groups;
  Strings all_groups;  // This adds the groups that those include.
  StackDraft stack;
  Strings recipes;  // These are the names of its frameworks.
};

/// The content of an imported manifest.
struct ManifestDraft {
  std::string file;  // This is the name of the imported file.
  std::string name;
  bool sync = false;
  StackDraft stack;
  std::string as_of;
  PackageLists packages;
  Strings constraints;
  Strings overrides;
  TextMap sources;
  Strings indexes;
  std::list<GroupDraft> groups;
  Strings default_groups;
  std::vector<EnvironmentDraft> environments;  // The default one is not among these.
  std::vector<manifest::Task> tasks;

  /// Returns null if there is no such group.
  [[nodiscard]] const GroupDraft* group(const std::string& group_name) const;
  /// Returns these groups and all that they include.
  [[nodiscard]] Strings with_included(Strings names) const;
  /// Lists the groups that are in no environment.
  [[nodiscard]] Strings unused_groups() const;
  /// Returns the one of those with which the user is shown how to use a group, or an empty string.
  [[nodiscard]] std::string example_group() const;
};

}  // namespace gpuenv::interop
