#include "import/document.hpp"

#include "gpuenv/python/pyproject.hpp"

namespace gpuenv::interop {

Document Document::read_toml(const fs::path& file) {
  const auto origin = read_text(file);
  return {origin, python::parse_toml(origin, python::KeyOrder::sorted)};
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
