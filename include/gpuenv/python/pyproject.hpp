// Reads TOML, the language of pyproject.toml and of the header of a script.
#pragma once

#include <memory>
#include <string_view>

#include "gpuenv/base/value.hpp"

namespace gpuenv::python {

/// Guards toml++ against a stack overflow. Returns the line of a dotted key that may nest tables too deeply for it, or
/// 0 if the text is safe to parse.
int too_deep_toml_line(std::string_view text);

enum class KeyOrder { as_written, sorted };

/// Parses a TOML document into values that know their lines. A syntax error throws Failure::input, with its line.
Value parse_toml(const std::shared_ptr<const Origin>& origin, KeyOrder order);
/// `file` is what an error calls the document.
Value parse_toml(std::string text, std::string file, KeyOrder order);

}  // namespace gpuenv::python
