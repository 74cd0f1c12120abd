#include "import/setup_extras.hpp"

#include "gpuenv/os/file_status.hpp"
#include "import/declared_groups.hpp"
#include "import/setup_cfg.hpp"
#include "import/setup_py.hpp"

namespace gpuenv::interop {

bool read_setup_extras(const fs::path& file, DependencyFile& declared) {
  const auto is_script = [](const fs::path& each) { return lower(each.extension().native()) == ".py"; };
  bool is_found = false;
  for (const fs::path& each : {file, file.parent_path() / (is_script(file) ? "setup.cfg" : "setup.py")}) {
    if (is_found || !os::status_of(each)) continue;
    try_reading("the extras of " + each.string(), declared.dropped,
                [&] { is_found = (is_script(each) ? read_setup_py_extras : read_setup_cfg_extras)(each, declared); });
  }
  return is_found;
}

}  // namespace gpuenv::interop
