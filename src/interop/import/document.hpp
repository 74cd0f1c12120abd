#pragma once

#include "import/dependency_file.hpp"

namespace gpuenv::interop {

/// A TOML, YAML or JSON file as a tree whose values know their lines.
struct Document {
  std::shared_ptr<const Origin> origin;
  Value root;

  static Document read_toml(const fs::path& file);
  static Document read_yaml(const fs::path& file);
  static Document read_json(const fs::path& file);

  /// Returns `text` as a value that stands on the line of `where`.
  [[nodiscard]] Value at(const Value& where, std::string text) const {
    return located(std::move(text), origin, where.location().line);
  }
};

/// Reads a boolean that is false when it is missing.
inline bool is_set(const Value& flag) {
  return flag.present() && flag.flag();
}

/// Lists the keys of a map.
Strings keys_of(const Value& map);

}  // namespace gpuenv::interop
