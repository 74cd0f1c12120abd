// The names of packages and of extras.
#pragma once

#include <string>
#include <string_view>

namespace gpuenv::python {

constexpr bool is_name_separator(char c) {
  return c == '-' || c == '_' || c == '.';
}

/// Returns the name in lower case, with one dash for each run of separators (PEP 503).
std::string normalize_name(std::string_view name);

}  // namespace gpuenv::python
