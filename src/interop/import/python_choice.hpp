#pragma once

#include "gpuenv/interop/import_result.hpp"
#include "gpuenv/os/file.hpp"
#include "import/python_versions.hpp"

namespace gpuenv::interop {

struct PythonChoice {
  Pythons pythons;
  std::string version;  // This replaces the version that the file states, unless it is empty.
};

/// A line of the file that names a framework.
struct FrameworkLine {
  std::string framework;
  std::optional<python::Marker> marker;
};

/// Narrows the Python that a file states, which may be empty, and reports why in `result`. `version_file` is a
/// .python-version that need not exist. A manifest has no markers on its frameworks, so each of `lines` holds either
/// for all the chosen Pythons or for none.
PythonChoice choose_python(const std::string& stated, const std::vector<FrameworkLine>& lines,
                           const fs::path& version_file, ImportResult& result);

}  // namespace gpuenv::interop
