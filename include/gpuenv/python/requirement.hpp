#pragma once

#include <optional>
#include <string>
#include <vector>

#include "gpuenv/python/marker.hpp"
#include "gpuenv/python/name.hpp"
#include "gpuenv/python/specifier.hpp"

namespace gpuenv::python {

/// A requirement of PEP 508, such as `requests[socks]>=2.8; python_version < "3.12"`.
struct Requirement {
  std::string name;  // The name and the extras are spelled as they were written.
  Strings extras;
  SpecifierSet specifiers;
  std::string url;
  std::optional<Marker> marker;

  static std::optional<Requirement> parse(std::string_view text);
  /// Does the same as `parse`, but also accepts the malformed specifiers that old metadata has.
  static std::optional<Requirement> repair(std::string_view text);

  /// Returns the package's normalised name.
  [[nodiscard]] std::string project() const { return normalize_name(name); }
  /// Returns the requirement's text without its marker.
  [[nodiscard]] std::string brief() const;
  [[nodiscard]] std::string str() const;
  /// Tells whether the two mean the same, however they are spelled.
  bool operator==(const Requirement& other) const;
};

}  // namespace gpuenv::python
