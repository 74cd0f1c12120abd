// Writes the list of URLs that `conda list --explicit` writes.
#include <fmt/core.h>

#include "export/package_lists.hpp"
#include "gpuenv/prefix/install.hpp"

namespace gpuenv::interop {

std::string conda_explicit(const ExportInput& input) {
  report_omissions(input, true, false);
  std::string text = fmt::format("# conda create -n {} --file THIS_FILE\n# platform: {}\n@EXPLICIT\n", input.name,
                                 to_string(input.target.host.platform));
  // conda installs the packages in the order in which the file lists them.
  for (const lock::Package* package : prefix::in_dependency_order(input.target.packages)) {
    text += fmt::format("{}#{}\n", replace_all(replace_all(input.package_url(*package), "%2B", "+"), "%21", "!"),
                        package->sha256.hex());
  }
  return text;
}

}  // namespace gpuenv::interop
