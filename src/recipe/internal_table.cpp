#include "gpuenv/recipe/internal_table.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <stdexcept>

#include "embedded.hpp"
#include "gpuenv/recipe/fields.hpp"

namespace gpuenv::recipe {

Value internal_table(std::string_view name) {
  const std::string ending = fmt::format("/{}.yaml.json", name);
  for (const EmbeddedFile& file : embedded_files()) {
    if (is_internal(file) && file.name.ends_with(ending)) return parse_json(file.text, std::string(file.name));
  }
  throw std::logic_error(fmt::format("there is no internal table '{}'", name));
}

bool is_internal_table(const Value& document) {
  const std::string text = to_json(document);
  return std::ranges::any_of(embedded_files(),
                             [&](const EmbeddedFile& file) { return is_internal(file) && file.text == text; });
}

NamePatterns::NamePatterns(const Value& list) : patterns_(read_words(list)) {}

bool NamePatterns::match(std::string_view name) const {
  return std::ranges::any_of(patterns_, [&](const std::string& pattern) { return glob_matches(pattern, name); });
}

}  // namespace gpuenv::recipe
