#pragma once

#include "import/manifest_draft.hpp"

namespace gpuenv::interop {

/// Writes a draft as YAML, with one line for each entry of a list.
std::string manifest_text(const ManifestDraft& draft);
/// Reads that text as a manifest in `directory`. It throws Failure::input if the manifest is invalid.
manifest::Manifest parse_draft(const ManifestDraft& draft, const fs::path& directory);

}  // namespace gpuenv::interop
