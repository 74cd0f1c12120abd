#pragma once

#include <optional>
#include <string>

#include "gpuenv/logs/blame.hpp"
#include "gpuenv/python/code_imports.hpp"

namespace gpuenv::verify {

/// An import that failed, with what its traceback blames. Packages have the names of the lockfile. For a crash or a
/// hang, `error` describes that, and the package that was tried is the broken one.
struct ImportFailure : logs::Blame {
  std::string package;  // This package has the module. It is empty if none has.
  std::string module;
  /// If the repository's code makes the import, this says where, and has only the name that failed, if one did.
  /// `broken` is then empty unless the failure lies deeper, between two packages.
  std::optional<python::CodeImport> code;
  std::string after;  // If this is set, the module fails only once this other framework has been imported.
};

}  // namespace gpuenv::verify
