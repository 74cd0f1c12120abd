// Applies the command line of `add` or `remove` to a manifest's text.
#pragma once

#include "gpuenv/manifest/edit.hpp"
#include "gpuenv/workflow/edit.hpp"

namespace gpuenv::workflow {

/// `manifest` is what the editor's text says before the edit.
void apply_edit(manifest::Editor& editor, const Edit& edit, const manifest::Manifest& manifest, Reporter& reporter);

}  // namespace gpuenv::workflow
