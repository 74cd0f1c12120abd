// Lays a bracketed list out with one item a line. YAML and TOML both have such lists, and comments that begin with '#'.
#pragma once

#include <functional>
#include <vector>

#include "gpuenv/base/value.hpp"

namespace gpuenv::manifest {

struct Span {
  std::size_t begin = 0;
  std::size_t end = 0;
};

/// A [...] or {...} taken apart, with each comment attached to an item.
struct ListLayout {
  struct Item {
    Strings above;  // These are the comment lines and blank lines above it, without their indentation.
    std::string text;
    std::string after;  // This is the comment on its own line, with the spaces before it.
  };

  /// `brackets` runs from the opening bracket to the closing one, and `items` lie between them.
  ListLayout(std::string_view text, Span brackets, const std::vector<Span>& spans);

  /// Returns the lines of the items and comments, each indented. An item stands between `lead` and `tail`.
  [[nodiscard]] std::string lines(const std::string& indent, const char* lead, const char* tail) const;

  std::string after_opening;  // This is the comment on the line of the opening bracket.
  std::vector<Item> items;
  Strings at_end;
};

/// Returns the position of the first item that `test` accepts, or the number of items.
std::size_t index_of(const Value& list, const std::function<bool(const Value&)>& test);
/// Returns the position at which a new package goes into a list.
std::size_t alphabetical_position(const Value& list, const std::string& item);

}  // namespace gpuenv::manifest
