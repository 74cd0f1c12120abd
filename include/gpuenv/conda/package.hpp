// Reads what an unpacked conda package says about its own installation.
#pragma once

#include <string>
#include <vector>

#include "gpuenv/base/value.hpp"
#include "gpuenv/os/file.hpp"

namespace gpuenv::conda {

struct PackagePath {
  std::string path;
  std::string placeholder;  // This is the build prefix to replace. It is empty when the file has none.
  bool binary = false;
  bool must_copy = false;
  std::string sha256;  // This is empty when the package does not list it.
};

struct PackageInfo {
  Value index;  // This is the content of info/index.json.
  std::vector<PackagePath> paths;
  bool noarch_python = false;
  Strings entry_points;  // Each has the form "name = module:function".
};

/// Reads the info directory under `root`. The paths come from paths.json, or from the files that older packages have
/// instead.
PackageInfo read_package_info(const fs::path& root);

}  // namespace gpuenv::conda
