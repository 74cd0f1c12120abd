// What an unpacked conda package says about its own installation.
#pragma once

#include <string>
#include <vector>

#include "gpuenv/base/value.hpp"
#include "gpuenv/os/file.hpp"

namespace gpuenv::conda {

struct PackagePath {
  std::string path;
  std::string placeholder;  // the build prefix to replace; empty when the file has none
  bool binary = false;
  bool must_copy = false;
  std::string sha256;  // empty when the package does not say
};

struct PackageInfo {
  Value index;  // info/index.json
  std::vector<PackagePath> paths;
  bool noarch_python = false;
  Strings entry_points;  // "name = module:function"
};

/// Reads info/paths.json, or the files that older packages have in its place.
PackageInfo read_package_info(const fs::path& root);

}  // namespace gpuenv::conda
