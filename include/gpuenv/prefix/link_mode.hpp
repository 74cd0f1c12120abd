// Which files of a prefix may be hard links into the store. A hard-linked file is read-only, and that is all that keeps
// an edit from reaching other environments. A reflink is always safe, so every mode prefers one.
#pragma once

#include <optional>
#include <string_view>

namespace gpuenv::prefix {

/// The values of GPUENV_LINK.
enum class LinkMode {
  /// Uses hard links. Nothing stops root from writing to them, so root gets copies of the files that people edit.
  automatic,
  hardlink,
  copy,
};

/// Parses "auto", "hardlink" or "copy".
std::optional<LinkMode> parse_link_mode(std::string_view name);

}  // namespace gpuenv::prefix
