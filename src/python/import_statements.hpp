#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "gpuenv/base/text.hpp"

namespace gpuenv::python {

struct ImportStatement {
  std::string module;
  Strings names;  // These follow `from module import`. A star is not among them.
  int line = 0;
  bool is_guarded = false;  // It is inside a function, a `try`, a loop or a condition.
};

/// Lists the absolute imports of one file, in their order. `import a, b` counts as two.
std::vector<ImportStatement> import_statements(std::string_view source);

}  // namespace gpuenv::python
