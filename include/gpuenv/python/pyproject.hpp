#pragma once

#include <string_view>

namespace gpuenv::python {

/// The line of a dotted key that may nest tables more deeply than toml++ has stack for, or 0 if the text is safe to
/// parse.
int too_deep_toml_line(std::string_view text);

}  // namespace gpuenv::python
