#pragma once

#include "import/dependency_file.hpp"
#include "import/manifest_draft.hpp"

namespace gpuenv::interop {

/// Adds the tasks of `declared` to a draft that has its environments, and reports those that could not run there.
void import_tasks(const DependencyFile& declared, const fs::path& directory, ManifestDraft& draft,
                  ImportResult& result);

}  // namespace gpuenv::interop
