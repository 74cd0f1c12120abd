#pragma once

#include <optional>
#include <string>

#include "gpuenv/python/version.hpp"

namespace gpuenv::python {

/// The facts that the file name of a wheel or of a source distribution states.
struct FileName {
  std::string project;  // This is the package's normalised name.
  Version version;
  std::optional<std::pair<std::uint64_t, std::string>> build;  // A wheel's build tag breaks ties.
  Strings tags;                                                // These are sorted. A source distribution has none.

  static std::optional<FileName> parse_wheel(std::string_view file);
  /// Old file names have dashes in both the name and the version, so the package's normalised name must be given.
  static std::optional<FileName> parse_sdist(std::string_view file, const std::string& package);

  [[nodiscard]] bool is_wheel() const { return !tags.empty(); }
};

}  // namespace gpuenv::python
