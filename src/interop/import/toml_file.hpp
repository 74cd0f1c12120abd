// Helpers for reading pyproject.toml and uv.toml.
#pragma once

#include <toml++/toml.h>

#include <string>
#include <vector>

#include "gpuenv/base/value.hpp"
#include "gpuenv/os/file.hpp"

namespace gpuenv::interop {

using Node = toml::node_view<const toml::node>;

/// Parses a TOML document. A syntax error throws Failure::input, with its line.
toml::table parse_toml(const Origin& origin);

inline std::string text_of(Node node) {
  return node.value_or(std::string());
}

/// Returns the items of an array. A missing node has none, and any other node is its own only item.
inline std::vector<Node> items_of(Node node) {
  if (!node.is_array()) return node ? std::vector{node} : std::vector<Node>();
  std::vector<Node> items;
  for (const toml::node& item : *node.as_array()) items.emplace_back(item);
  return items;
}

struct TomlFile {
  fs::path file;  // This path is absolute.
  toml::table document;

  static TomlFile read(const fs::path& file);
  Node operator[](std::string_view path) const { return document.at_path(path); }
};

}  // namespace gpuenv::interop
