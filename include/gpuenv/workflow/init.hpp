// Implements the commands `init` and `import`, which write a new manifest.
#pragma once

#include "gpuenv/base/reporter.hpp"
#include "gpuenv/interop/import.hpp"
#include "gpuenv/interop/project_files.hpp"
#include "gpuenv/workflow/host.hpp"

namespace gpuenv::workflow {

/// Says where the new manifest is written, and whether it may replace a file.
struct NewManifest {
  fs::path file;
  bool force = false;  // An existing file is replaced.
  bool dry_run = false;
};

struct InitOptions {
  std::string name;
  Strings frameworks;
  std::optional<std::string> python;
  std::optional<std::string> cuda;
  MachineFlags machine;
  std::string_view schema;  // This JSON schema is written beside the manifest, for editors.
};

/// Writes a commented manifest with this host as its target, and returns its text.
std::string init_project(const NewManifest& output, const InitOptions& options, const Settings& settings);

struct ImportedProject {
  interop::ProjectFiles files;
  interop::ImportResult result;  // Its `guessed` includes what was inferred.
};

/// Writes the manifest for another tool's file, and reports what was dropped or assumed. If `input` is a directory, the
/// file is looked for there.
ImportedProject import_project(const fs::path& input, const NewManifest& output, const interop::Inference& inference,
                               Reporter& reporter);

}  // namespace gpuenv::workflow
