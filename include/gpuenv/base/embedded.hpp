// Data files compiled into the binary by gpuenv_embed() in cmake/Modules.cmake.
#pragma once

#include <span>
#include <string_view>

namespace gpuenv {

struct EmbeddedFile {
  std::string_view name;  // relative to the repository's root
  std::string_view text;
};

using EmbeddedFiles = std::span<const EmbeddedFile>;

}  // namespace gpuenv
