// Requirements and environment markers of PEP 508.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "gpuenv/python/version.hpp"

namespace gpuenv::python {

/// Lower case, with each run of `-_.` as one dash (PEP 503).
std::string normalize_name(std::string_view name);

/// Values of `python_version`, `sys_platform`, `extra` and the rest. A missing one is empty.
using MarkerEnvironment = std::map<std::string, std::string>;

struct Marker {
  struct Operand {
    std::string text;
    bool is_variable = false;
  };

  std::string op;             // "and", "or", or a comparison
  std::vector<Marker> parts;  // of "and" and "or"
  Operand left;
  Operand right;

  static std::optional<Marker> parse(std::string_view text);
  [[nodiscard]] bool evaluate(const MarkerEnvironment& environment) const;
  /// The normal form.
  [[nodiscard]] std::string str() const;
};

struct Requirement {
  std::string name;  // as written
  Strings extras;    // as written
  SpecifierSet specifiers;
  std::string url;
  std::optional<Marker> marker;

  static std::optional<Requirement> parse(std::string_view text);
  /// Also takes the malformed specifiers of old metadata.
  static std::optional<Requirement> repair(std::string_view text);

  [[nodiscard]] std::string project() const { return normalize_name(name); }
  /// Without the marker.
  [[nodiscard]] std::string brief() const;
  [[nodiscard]] std::string str() const;
  /// Whether the two mean the same, however they are spelled.
  bool operator==(const Requirement& other) const;
};

}  // namespace gpuenv::python
