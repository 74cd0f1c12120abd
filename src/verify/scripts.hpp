#pragma once

#include <algorithm>

#include "gpuenv/base/embedded.hpp"

namespace gpuenv::verify {

EmbeddedFiles embedded_files();

/// One of this folder's files that CMakeLists.txt compiles in.
inline std::string_view embedded_script(std::string_view name) {
  const EmbeddedFiles files = embedded_files();
  return std::find_if(files.begin(), files.end(), [&](const EmbeddedFile& file) { return file.name.ends_with(name); })
      ->text;
}

}  // namespace gpuenv::verify
