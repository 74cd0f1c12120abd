// Finds the files that describe a project's environment. docs/migrating.md gives the order.
#pragma once

#include <vector>

#include "gpuenv/base/value.hpp"
#include "gpuenv/os/file.hpp"
#include "gpuenv/python/requirement.hpp"

namespace gpuenv::interop {

struct ProjectFiles {
  fs::path best;
  Strings others;             // These list packages too.
  std::vector<Error> errors;  // Each is that of a file which would have ranked higher, had it been readable.
};

/// Throws Failure::input if no file in `directory` lists any package.
ProjectFiles find_project_files(const fs::path& directory);

/// Lists the Python requirements in all of a project's files, with those of extras, groups and the `pip install`
/// lines of its instructions. The best file's come first. A file that cannot be read adds none.
std::vector<python::Requirement> requirements_in_project(const fs::path& directory);

}  // namespace gpuenv::interop
