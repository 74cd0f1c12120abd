#pragma once

#include "import/document.hpp"

namespace gpuenv::interop {

/// Writes Poetry's ranges as PEP 440 does: "^1.2" is ">=1.2,<2", "~1.2" is ">=1.2,<1.3", and "1.2" is "==1.2". The
/// result has one item for each of the alternatives that "||" separates.
Strings poetry_ranges(std::string_view text);

/// Returns the conditions that one of Poetry's dependencies has under `markers`, `platform` and `python`, as markers.
Strings poetry_markers(const Value& entry);

/// Adds the table `tool.poetry.dependencies` to `declared`, which must already have `project.dependencies`.
void read_poetry_dependencies(const Document& document, const Value& table, DependencyFile& declared);
/// Does the same for the table of one of Poetry's groups, and reports an invalid entry instead of throwing.
void read_poetry_group_dependencies(const Document& document, const Value& table, DependencyFile& group);
/// Adds the optional entries of `tool.poetry.dependencies` that an extra lists as `names`.
void read_poetry_extra(const Document& document, const Value& table, const Strings& names, DependencyFile& extra);

}  // namespace gpuenv::interop
