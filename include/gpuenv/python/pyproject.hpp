#pragma once

#include <string_view>

namespace gpuenv::python {

/// Guards toml++ against a stack overflow. Returns the line of a dotted key that may nest tables too deeply for it, or
/// 0 if the text is safe to parse.
int too_deep_toml_line(std::string_view text);

}  // namespace gpuenv::python
