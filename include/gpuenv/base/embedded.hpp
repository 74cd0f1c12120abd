// Data files that gpuenv_embed() in cmake/Modules.cmake compiles into the binary.
#pragma once

#include <span>
#include <string_view>

namespace gpuenv {

struct EmbeddedFile {
  std::string_view name;  // The name is relative to the repository's root.
  std::string_view text;
};

using EmbeddedFiles = std::span<const EmbeddedFile>;

}  // namespace gpuenv
