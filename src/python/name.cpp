#include "gpuenv/python/name.hpp"

#include "gpuenv/base/text.hpp"

namespace gpuenv::python {

std::string normalize_name(std::string_view name) {
  std::string normal;
  for (const char c : lower(name)) {
    if (!is_name_separator(c)) {
      normal += c;
    } else if (!normal.ends_with('-')) {
      normal += '-';
    }
  }
  return normal;
}

}  // namespace gpuenv::python
