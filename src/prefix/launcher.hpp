#pragma once

#include <string>

#include "gpuenv/os/file.hpp"

namespace gpuenv::prefix {

/// The script that starts one of a Python package's entry points.
struct Launcher {
  std::string path;  // This is relative to the prefix.
  std::string text;
};

/// `entry_point` has the form "name = module:function".
Launcher make_launcher(const std::string& entry_point, const fs::path& interpreter);

}  // namespace gpuenv::prefix
