// Finds the modules that a repository's Python code imports, without running it.
#pragma once

#include <string>
#include <vector>

#include "gpuenv/base/value.hpp"
#include "gpuenv/os/file.hpp"

namespace gpuenv::python {

/// One module that the code imports, and that is neither the repository's own nor in Python's standard library.
struct CodeImport {
  std::string module;  // This is the dotted name, such as "diffusers.models".
  Strings names;       // `from module import` takes these names from it, which may be attributes or submodules.
  Location where;      // This is its first import, in a file whose path is relative to the repository.
  /// Each import of it is inside a function, a `try` or a condition, or is in a test, an example or the documentation.
  bool optional = false;
  std::size_t count = 0;  // This many statements import it.

  [[nodiscard]] std::string top_level() const { return module.substr(0, module.find('.')); }
};

/// Reads the `.py` files under `directory`. The result is sorted, and has each module at most once as optional and once
/// as not. Files that cannot be read, environments, hidden directories and other git clones are passed over, and so are
/// the deepest parts of a huge tree.
///
/// Scripts change `sys.path`, so a module is the repository's own if a file or a directory of code has its name at any
/// depth. For the top-level modules in `well_known`, only one in `directory` itself or in its `src` counts.
std::vector<CodeImport> find_code_imports(const fs::path& directory, const Strings& well_known = {});

}  // namespace gpuenv::python
