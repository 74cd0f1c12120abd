#pragma once

#include "import/manifest_draft.hpp"

namespace gpuenv::interop {

/// Words the report that a version such as 3.10.4 has become its series.
std::string any_patch_of(const std::string& name, const std::string& version);

/// Plans an environment of a draft for Linux, and returns the conflict that the recipes find in it, or an empty string.
std::string conflict_in(const ManifestDraft& draft, const fs::path& directory,
                        const std::string& environment = manifest::default_environment);

/// Loosens or leaves out the versions that keep the top level's stack from fitting together, and reports them in
/// `result`, whose `unfitted` it sets.
void fit_stack(ManifestDraft& draft, const fs::path& directory, ImportResult& result);

}  // namespace gpuenv::interop
