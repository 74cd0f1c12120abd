// The text files inside distributions: core metadata, entry points and RECORD.
#pragma once

#include <string>
#include <vector>

#include "gpuenv/python/requirement.hpp"

namespace gpuenv::python {

/// METADATA or PKG-INFO.
struct Metadata {
  std::string name;
  std::string version;
  SpecifierSet requires_python;
  std::vector<Requirement> requirements;
  /// A Requires-Dist that not even repair can read. Such a release cannot be used.
  std::string unreadable;
  /// Whether a build from source is bound to these requirements: version 2.2 or later, and not dynamic.
  bool is_static = false;

  static Metadata parse(std::string_view text);
};

struct EntryPoint {
  std::string name;
  std::string module;
  std::string attribute;  // may be dotted

  /// "name = module:function [extras]". Nothing unless the name is a plain file name and the rest
  /// identifiers.
  static std::optional<EntryPoint> parse(std::string_view line);
  /// A launcher's Python code, without its `#!` line.
  [[nodiscard]] std::string launcher() const;
};

/// The lines of entry_points.txt that ask for a script.
Strings script_entry_points(std::string_view entry_points_txt);

struct RecordRow {
  std::string path;
  std::string hash;  // "sha256=...", or empty
  std::string size;
};

std::vector<RecordRow> parse_record(std::string_view csv);
std::string format_record(const std::vector<RecordRow>& rows);

/// The one top-level `.dist-info` directory of `project` among a wheel's paths. Throws Failure::download.
std::string find_dist_info(const Strings& paths, const std::string& project);

}  // namespace gpuenv::python
