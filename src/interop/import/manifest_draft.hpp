#pragma once

#include "gpuenv/interop/import_result.hpp"
#include "gpuenv/os/file.hpp"

namespace gpuenv::interop {

/// The content of an imported manifest, except for the frameworks, which are in the result.
struct ManifestDraft {
  std::string file;  // This is the name of the imported file.
  std::string name;
  TextMap extras;    // The keys are frameworks.
  TextMap versions;  // The keys are "python" and components. An empty value allows any version.
  bool full_toolkit = false;
  Strings pip;
  TextMap pip_sources;  // The keys are items of `pip`.
  Strings conda;
  TextMap sources;
  Strings indexes;
  TextMap env;
};

/// Writes the manifest's text into `result`, and reports there the versions that had to be loosened or left out for the
/// stack to fit together. `components` names all components, in the order in which they are written.
void write_manifest(ManifestDraft draft, const Strings& components, const fs::path& directory, ImportResult& result);

}  // namespace gpuenv::interop
