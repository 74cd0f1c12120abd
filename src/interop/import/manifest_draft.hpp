#pragma once

#include "gpuenv/interop/import_result.hpp"
#include "gpuenv/os/file.hpp"

namespace gpuenv::interop {

/// The content of an imported manifest.
struct ManifestDraft {
  std::string file;  // This is the name of the imported file.
  std::string name;
  Strings frameworks;
  std::string as_of;
  TextMap versions;  // The keys are "python" and components. An empty value allows any version.
  bool full_toolkit = false;
  Strings pip;
  TextMap pip_sources;  // The keys are items of `pip`.
  Strings conda;
  Strings constraints;
  Strings overrides;
  TextMap sources;
  Strings indexes;
  TextMap env;
};

/// Words the report that a version such as 3.10.4 has become its series.
std::string any_patch_of(const std::string& name, const std::string& version);

/// Writes the manifest's text into `result`, and reports there the versions that had to be loosened or left out for the
/// stack to fit together. `components` names all components, in the order in which they are written.
void write_manifest(ManifestDraft draft, const Strings& components, const fs::path& directory, ImportResult& result);

}  // namespace gpuenv::interop
