#include "import/document.hpp"

#include <algorithm>

#include "import/toml_file.hpp"

namespace gpuenv::interop {
namespace {

Value value_of(const toml::node& node, const std::shared_ptr<const Origin>& origin) {
  Value value;
  if (const toml::table* table = node.as_table()) {
    value = Value::map();
    for (const auto& [key, member] : *table) value.set(std::string(key.str()), value_of(member, origin));
  } else if (const toml::array* array = node.as_array()) {
    value = Value::list();
    for (const toml::node& item : *array) value.push(value_of(item, origin));
  } else if (node.is_boolean()) {
    value = node.value_or(false);
  } else if (node.is_integer()) {
    value = Value(Value::Kind::number, std::to_string(node.value_or(std::int64_t{0})));
  } else if (node.is_string()) {
    value = node.value_or(std::string());
  } else {
    // A float or a date keeps its spelling, so that 3.10 does not turn into 3.1.
    const toml::source_region& region = node.source();
    const std::string line = origin->locate(static_cast<int>(region.begin.line)).excerpt;
    value = line.substr(std::min<std::size_t>(region.begin.column - 1, line.size()),
                        region.end.column - region.begin.column);
  }
  value.set_origin(origin, static_cast<int>(node.source().begin.line));
  return value;
}

}  // namespace

Document Document::read_toml(const fs::path& file) {
  const auto origin = read_text(file);
  return {origin, value_of(parse_toml(*origin), origin)};
}

Document Document::read_yaml(const fs::path& file) {
  const auto origin = read_text(file);
  return {origin, parse_yaml(origin->text, origin->file)};
}

Document Document::read_json(const fs::path& file) {
  const auto origin = read_text(file);
  return {origin, parse_json(origin->text, origin->file)};
}

Strings keys_of(const Value& map) {
  Strings keys;
  for (const Value& member : map.members()) keys.push_back(member.key());
  return keys;
}

}  // namespace gpuenv::interop
