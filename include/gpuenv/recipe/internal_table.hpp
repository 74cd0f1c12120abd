// The files under recipes/internal/ hold facts about packages and mirrors that gpuenv's own code looks up. Unlike
// recipes, they are not a published format, and a team cannot add to them. schemas/internal.schema.json checks them.
#pragma once

#include <string_view>

#include "gpuenv/base/value.hpp"

namespace gpuenv::recipe {

/// Parses the compiled-in copy of recipes/internal/`name`.yaml. Callers keep what they read in a function-local static,
/// so that a command pays only for the tables that it uses.
Value internal_table(std::string_view name);

/// Tells whether `document` has the same content as one of the internal tables.
bool is_internal_table(const Value& document);

/// A table's list of names, in which `*` matches any run of characters.
class NamePatterns {
 public:
  explicit NamePatterns(const Value& list);
  [[nodiscard]] bool match(std::string_view name) const;

 private:
  Strings patterns_;
};

}  // namespace gpuenv::recipe
