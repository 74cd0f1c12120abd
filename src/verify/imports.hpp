// The `imports` check shows that packages can be imported. imports.py does the importing.
#pragma once

#include "context.hpp"

namespace gpuenv::verify {

struct ImportsToTry {
  Strings packages;  // The check chooses the modules of these.
  Strings tried;     // The `framework` check imports these modules, so no package is tried by them again.
  std::vector<python::CodeImport> code;
};

/// Adds the check and its failures to the report. If there is nothing to import, it adds nothing and starts no process.
void check_imports(const Context& context, const ImportsToTry& wanted, Report& report);

}  // namespace gpuenv::verify
