#include "gpuenv/manifest/open_editor.hpp"

#include "gpuenv/manifest/document.hpp"
#include "toml_editor.hpp"
#include "yaml_editor.hpp"

namespace gpuenv::manifest {

std::unique_ptr<Editor> open_editor(std::string_view bytes, const fs::path& file) {
  return is_pyproject(file) ? toml_editor(bytes, file) : yaml_editor(bytes, file);
}

}  // namespace gpuenv::manifest
