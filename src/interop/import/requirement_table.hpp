#pragma once

#include "gpuenv/python/requirement.hpp"
#include "import/document.hpp"

namespace gpuenv::interop {

/// Says where a package comes from if that is not an index. At most one of `git`, `url` and `path` is set.
struct DirectLocation {
  std::string git;
  std::string ref;
  std::string url;
  std::string path;
  std::string subdirectory;
  bool is_editable = false;

  /// Reads the keys that Poetry, Pipenv and pixi have for this. A value that is not a map has no location.
  static DirectLocation read(const Value& entry);
  [[nodiscard]] bool empty() const { return git.empty() && url.empty() && path.empty(); }
};

/// Writes a requirement as a line for pip. Unless `location` is empty, that takes the place of its versions.
std::string requirement_line(python::Requirement requirement, const DirectLocation& location);

/// Returns the version in `name = "1.2"` or in `name = {version = "1.2"}`. It is empty for "*".
std::string version_in(const Value& entry);
/// Builds the requirement for such an entry, with its `extras`. All of `markers` must hold. A mistake throws
/// Failure::input, with the line.
python::Requirement requirement_of(const Value& entry, const std::string& versions, const Strings& markers);
/// Reads the marker that `where` stands for, which is nothing if `text` is empty. A mistake throws in the same way.
std::optional<python::Marker> read_marker(const Value& where, const std::string& text);

}  // namespace gpuenv::interop
