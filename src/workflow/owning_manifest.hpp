// A lockfile names its sources but not their URLs, so whatever installs from one still looks for its manifest.
#pragma once

#include "gpuenv/manifest/manifest.hpp"

namespace gpuenv::workflow {

/// The manifest at `file`, or the one beside it if `file` is a lockfile. It may also be a file that can be imported. Of
/// a manifest that no longer reads, this has the `sources` alone. Nothing when there is none.
std::optional<manifest::Manifest> owning_manifest(const fs::path& file);

/// Its recipes, or else the built-in ones.
std::shared_ptr<const recipe::RecipeIndex> recipes_of(const std::optional<manifest::Manifest>& manifest);

}  // namespace gpuenv::workflow
