// A manifest is written as YAML, as a pyproject.toml with a [tool.gpuenv] table, or as the header of a script. All
// three become one document, with the keys of the YAML form, whose values still know their lines.
#pragma once

#include <optional>

#include "gpuenv/base/value.hpp"
#include "gpuenv/os/file.hpp"

namespace gpuenv::manifest {

/// Tells whether a manifest of this name is written in TOML.
inline bool is_pyproject(const fs::path& file) {
  return file.filename() == "pyproject.toml";
}
/// Tells whether `file` is a pyproject.toml with a [tool.gpuenv] table.
bool is_pyproject_manifest(const fs::path& file);

/// Returns a manifest's bytes. Any failure is Failure::input.
std::string read_bytes(const fs::path& file);
/// Parses the bytes of a manifest, in the language that its name implies. A mistake throws Failure::input.
Value parse_document(std::string_view bytes, const fs::path& file);

struct ScriptHeader {
  Value document;
  Strings warnings;
};
/// Reads a Python script's PEP 723 header. Returns nothing if it has none.
std::optional<ScriptHeader> read_script_header(std::string_view bytes, const fs::path& file);

}  // namespace gpuenv::manifest
