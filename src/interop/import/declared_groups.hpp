// Helpers for reading extras, dependency groups and pixi's features. A mistake in one of them never fails an import.
#pragma once

#include <functional>

#include "gpuenv/interop/import_result.hpp"
#include "import/dependency_file.hpp"

namespace gpuenv::interop {

/// Returns the group of this kind and name, which is added if it is new. A new one knows the indexes of `declared`.
DeclaredGroup& add_group(GroupKind kind, const std::string& name, DependencyFile& declared);
/// Returns null if there is no such group.
const DeclaredGroup* find_group(const GroupId& id, const DependencyFile& declared);
/// Returns these groups and all that they include, each of them once.
std::vector<const DeclaredGroup*> with_included(std::vector<GroupId> ids, const DependencyFile& declared);

/// Returns a group's name in the manifest. An extra or a feature gives way to another group of its name, so that the
/// extra `dev` may become `dev-extra`.
std::string manifest_name(const DeclaredGroup& group, const DependencyFile& declared);

/// Calls `read`. If that throws for a mistake in the file, this adds `what` to `dropped` and returns false.
bool try_reading(const std::string& what, Strings& dropped, const std::function<void()>& read);

/// Adds the lines of `report` that `result` lacks, and says in each that it is about `part`, such as "the group test".
void add_report(const ImportResult& report, const std::string& part, ImportResult& result);

/// Makes an extra or a dependency group that requires the project itself, as in "project[a,b]", include those extras.
void include_own_extras(DependencyFile& declared);

}  // namespace gpuenv::interop
