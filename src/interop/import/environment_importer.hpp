// Every environment of a manifest is locked, so only those of the other tool are written, and only if they can be
// planned.
#pragma once

#include "import/dependency_file.hpp"
#include "import/manifest_draft.hpp"

namespace gpuenv::interop {

/// Returns a file with just those requirements of an environment that say something about its stack.
DependencyFile stack_requirements(const DeclaredEnvironment& environment, const DependencyFile& declared);

/// Returns an environment with its imported `stack`. `report` is the account of that stack, and what is new in it is
/// added to `result`.
EnvironmentDraft environment_draft(const DeclaredEnvironment& environment, const DependencyFile& declared,
                                   StackDraft stack, const ImportResult& report, ImportResult& result);

/// Puts the groups that the other tool installs by default into the default environment, and adds `others` with the
/// keys in which their stacks differ from the top level's. The draft must already have its groups.
void import_environments(const DependencyFile& declared, std::vector<EnvironmentDraft> others,
                         const fs::path& directory, ManifestDraft& draft, ImportResult& result);

}  // namespace gpuenv::interop
