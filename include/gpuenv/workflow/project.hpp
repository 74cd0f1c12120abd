// Reads a project's manifest.
#pragma once

#include <memory>
#include <optional>

#include "gpuenv/base/reporter.hpp"
#include "gpuenv/interop/import_result.hpp"
#include "gpuenv/manifest/manifest.hpp"

namespace gpuenv::workflow {

/// Reads a manifest. Another tool's file is read as the manifest that `import` would make of it, but without
/// what that infers from git and from the code, so neither of those can make a lockfile stale.
manifest::Manifest read_project(const fs::path& file, Reporter& reporter);
/// Adds those inferences to the manifest of another tool's file before it is solved, and reports them. The fingerprint
/// stays the same, and any other manifest is returned as it is.
manifest::Manifest with_inferences(manifest::Manifest manifest, const interop::Inference& inference,
                                   Reporter& reporter);

/// Reads the manifest at `file`, or the one beside it if `file` is a lockfile, and returns nothing if there is none. A
/// lockfile names its sources but not their URLs, so whatever installs from one still looks for its manifest. If the
/// manifest has become invalid, the result has only its `sources`.
std::optional<manifest::Manifest> owning_manifest(const fs::path& file);

/// Narrows a manifest to one environment. If it no longer has that one, it is returned as it is.
std::optional<manifest::Manifest> environment_in(std::optional<manifest::Manifest> manifest, const std::string& name);

/// Returns the manifest's recipes, or the built-in ones if there is no manifest.
std::shared_ptr<const recipe::RecipeIndex> recipes_of(const std::optional<manifest::Manifest>& manifest);

}  // namespace gpuenv::workflow
