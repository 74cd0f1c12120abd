#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace gpuenv::python {

/// Maps `python_version`, `sys_platform`, `extra` and the other variables to their values. A missing one counts as
/// empty.
using MarkerEnvironment = std::map<std::string, std::string>;

/// An environment marker of PEP 508, as a tree.
struct Marker {
  struct Operand {
    std::string text;
    bool is_variable = false;
  };

  std::string op;             // This is "and", "or", or the operator that compares `left` with `right`.
  std::vector<Marker> parts;  // Only "and" and "or" have parts.
  Operand left;
  Operand right;

  static std::optional<Marker> parse(std::string_view text);
  [[nodiscard]] bool evaluate(const MarkerEnvironment& environment) const;
  /// Returns the normalised spelling.
  [[nodiscard]] std::string str() const;
};

}  // namespace gpuenv::python
