// What the readers of pyproject.toml share.
#pragma once

#include <toml++/toml.h>

#include "listing.hpp"

namespace gpuenv::interop {

using Node = toml::node_view<const toml::node>;

/// What is wrong with it is Failure::input, with its line.
toml::table parse_toml(const Origin& origin);

inline std::string text_of(Node node) {
  return node.value_or(std::string());
}

/// The items of an array; anything else is an array of itself.
inline std::vector<Node> items_of(Node node) {
  if (!node.is_array()) return node ? std::vector{node} : std::vector<Node>();
  std::vector<Node> items;
  for (const toml::node& item : *node.as_array()) items.emplace_back(item);
  return items;
}

struct Pyproject {
  fs::path file;  // absolute
  toml::table document;

  static Pyproject read(const fs::path& file);
  Node operator[](std::string_view path) const { return document.at_path(path); }
};

/// The root and then the other members of the uv workspace that the project belongs to; nothing if there is none.
std::vector<Pyproject> workspace_of(const Pyproject& project);

/// Adds the indexes of uv, Poetry and PDM to a listing that has the project's dependencies, and gives each dependency
/// the index, repository, URL or path that the project takes it from. Where a dependency is a project on this machine,
/// those of its own dependencies that have such an origin join the listing.
void read_origins(const Pyproject& project, Listing& listing);

}  // namespace gpuenv::interop
