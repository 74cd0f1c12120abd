#pragma once

#include "gpuenv/base/embedded.hpp"

namespace gpuenv::recipe {

/// Returns every file under recipes/. The build converts them to JSON, which is quicker to parse, and generates this
/// function.
EmbeddedFiles embedded_files();

inline bool is_internal(const EmbeddedFile& file) {
  return file.name.find("recipes/internal/") != std::string_view::npos;
}

}  // namespace gpuenv::recipe
