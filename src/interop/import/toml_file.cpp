#include "import/toml_file.hpp"

#include <fmt/core.h>

#include "gpuenv/python/pyproject.hpp"
#include "import/dependency_file.hpp"

namespace gpuenv::interop {

toml::table parse_toml(const Origin& origin) {
  if (const int line = python::too_deep_toml_line(origin.text)) {
    throw Error(Failure::input, "this line has too many dots for a TOML key").at(origin.locate(line));
  }
  try {
    return toml::parse(origin.text);
  } catch (const toml::parse_error& problem) {
    throw Error(Failure::input, fmt::format("not valid TOML: {}", problem.description()))
        .at(origin.locate(static_cast<int>(problem.source().begin.line)));
  }
}

TomlFile TomlFile::read(const fs::path& file) {
  return {fs::absolute(file).lexically_normal(), parse_toml(*read_text(file))};
}

}  // namespace gpuenv::interop
