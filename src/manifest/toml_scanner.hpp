// Finds where keys and values begin and end in TOML text that is known to parse. The parser keeps no comments and
// cannot write them, so an edit has to change the text itself.
#pragma once

#include "list_layout.hpp"

namespace gpuenv::manifest {

/// A table's header, or a key with its value. All positions are byte offsets.
struct TomlEntry {
  Strings path;           // These are all the keys that lead to it, beginning with those of its table.
  std::size_t depth = 0;  // The first so many of those come from the header or the inline table that it stands in.
  std::size_t begin = 0;
  Span value;               // For a header, this is empty and lies at its end.
  std::vector<Span> items;  // These are the items of an array.
  bool is_header = false;
  bool is_inline = false;  // It stands in an inline table.
};

/// Lists the entries in the order of the text. Those inside arrays are left out.
std::vector<TomlEntry> scan_toml(std::string_view text);

}  // namespace gpuenv::manifest
