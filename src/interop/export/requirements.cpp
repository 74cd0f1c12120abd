// Writes pip's requirements file, with hashes.
#include <algorithm>

#include "export/package_lists.hpp"

namespace gpuenv::interop {

std::string requirements(const ExportInput& input) {
  report_omissions(input, false, true);
  const auto& packages = input.target.packages;
  const bool has_hashes = std::ranges::all_of(packages, has_file_hash);
  if (!has_hashes) {
    input.reporter.warn("the hashes are left out, since pip takes none beside a directory or a repository");
  }
  std::string text = "# pip install --no-deps -r THIS_FILE\n";
  for (const std::string& option : index_options(input)) text += option + "\n";
  for (const lock::Package& package : packages) {
    if (package.is_python()) {
      text += requirement_of(package) + (has_hashes ? " --hash=sha256:" + package.sha256.hex() : "") + "\n";
    }
  }
  return text;
}

}  // namespace gpuenv::interop
