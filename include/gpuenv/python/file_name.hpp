#pragma once

#include <optional>
#include <string>

#include "gpuenv/python/version.hpp"

namespace gpuenv::python {

/// What the name of a wheel or source distribution tells.
struct FileName {
  std::string project;  // normalised
  Version version;
  std::optional<std::pair<std::uint64_t, std::string>> build;  // a wheel's build tag, which breaks ties
  Strings tags;                                                // sorted; none for a source distribution

  static std::optional<FileName> parse_wheel(std::string_view file);
  /// Old names put dashes in both halves, so the project must be known.
  static std::optional<FileName> parse_sdist(std::string_view file, const std::string& project);

  [[nodiscard]] bool is_wheel() const { return !tags.empty(); }
};

}  // namespace gpuenv::python
