#include "gpuenv/build/source.hpp"

#include <fmt/core.h>
#include <toml++/toml.h>

#include <algorithm>

#include "gpuenv/os/files.hpp"
#include "gpuenv/python/pyproject.hpp"
#include "gpuenv/python/requirement.hpp"
#include "gpuenv/recipe/fields.hpp"
#include "gpuenv/recipe/internal_table.hpp"

namespace gpuenv::build {
namespace {

Strings texts_of(const toml::array* array) {
  Strings texts;
  if (array == nullptr) return texts;
  for (const toml::node& item : *array) texts.push_back(item.value_or(std::string()));
  return texts;
}

/// Returns a Requires-Dist line that holds only under `marker` and for `extra`, either of which may be empty.
std::string requires_dist(const std::string& text, std::string_view marker, std::string_view extra) {
  const auto requirement = python::Requirement::repair(text);
  if (!requirement) return "Requires-Dist: " + text + "\n";
  Strings conditions;
  if (requirement->marker) conditions.push_back("(" + requirement->marker->str() + ")");
  if (!marker.empty()) conditions.push_back(fmt::format("({})", marker));
  if (!extra.empty()) conditions.push_back(fmt::format("extra == '{}'", python::normalize_name(extra)));
  return fmt::format("Requires-Dist: {}{}{}\n", requirement->brief(), conditions.empty() ? "" : " ; ",
                     join(conditions, " and "));
}

/// Writes a [project] table as core metadata. Version 2.2 promises that a build gives the same fields (PEP 643), so the
/// result has version 2.1 if the table leaves any of the relevant ones to the backend.
std::string metadata_of(const toml::table& project) {
  const Strings dynamic = texts_of(project["dynamic"].as_array());
  const bool is_static = std::none_of(dynamic.begin(), dynamic.end(), [](const std::string& key) {
    return contains(Strings{"version", "dependencies", "optional-dependencies", "requires-python"}, key);
  });
  std::string text = fmt::format("Metadata-Version: {}\n", is_static ? "2.2" : "2.1");
  for (const auto& [field, key] :
       TextMap{{"Name", "name"}, {"Version", "version"}, {"Requires-Python", "requires-python"}}) {
    if (const auto value = project[key].value<std::string>()) text += fmt::format("{}: {}\n", field, *value);
  }
  for (const std::string& each : texts_of(project["dependencies"].as_array())) text += requires_dist(each, "", "");
  if (const toml::table* extras = project["optional-dependencies"].as_table()) {
    for (const auto& [extra, list] : *extras) {
      for (const std::string& each : texts_of(list.as_array())) text += requires_dist(each, "", extra.str());
    }
  }
  return text;
}

/// Older setuptools left the requirements out of PKG-INFO. They are in requires.txt of an egg-info directory, under
/// headings such as `[extra:marker]`.
std::string with_egg_requirements(const fs::path& root, const std::string& metadata) {
  if (contains(cut(metadata, "\n\n").first, "\nRequires-Dist:")) return metadata;
  std::string lines;
  for (const fs::path& directory : os::list_directory(root)) {
    if (directory.extension() != ".egg-info") continue;
    std::string section;
    for (const std::string& line :
         split(decode_text(os::try_read_file(directory / "requires.txt").value_or("")), '\n')) {
      if (line.starts_with('[')) {
        section = cut(line.substr(1), "]").first;
      } else if (!line.empty()) {
        lines += requires_dist(line, cut(section, ":").second, cut(section, ":").first);
      }
    }
  }
  return lines + metadata;
}

void read_pyproject(const std::string& text, Source& source) {
  if (const int line = python::too_deep_toml_line(text)) {
    throw Error(Failure::other, fmt::format("line {} of its pyproject.toml has too many dots for a TOML key", line));
  }
  try {
    const toml::table document = toml::parse(text);
    const auto system = document["build-system"];
    if (system["requires"].is_array()) source.requirements = texts_of(system["requires"].as_array());
    source.backend = system["build-backend"].value_or(source.backend);
    source.backend_path = texts_of(system["backend-path"].as_array());
    const toml::table* project = document["project"].as_table();
    if (source.metadata.empty() && project != nullptr) source.metadata = metadata_of(*project);
  } catch (const toml::parse_error& problem) {
    throw Error(Failure::other, "its pyproject.toml is not valid TOML: " + std::string(problem.description()));
  }
}

/// Applies the tables `extension-helpers` and `backends` of recipes/internal/builds.yaml.
void add_implied_requirements(const std::string& setup_py, Source& source) {
  static const Value table = recipe::internal_table("builds");
  const auto add = [&](const Value& row) {
    for (std::string& name : recipe::read_words(row["requires"])) {
      source.implied_requirements.push_back(std::move(name));
    }
  };
  const auto is_imported = [&](const Value& text) { return contains(setup_py, text.text()); };
  for (const Value& row : table.required("extension-helpers").items()) {
    if (std::ranges::none_of(row.required("imports").items(), is_imported)) continue;
    source.imports_framework = true;
    add(row);
  }
  for (const Value& row : table.required("backends").items()) {
    if (!glob_matches(row.required("backend").text(), source.backend)) continue;
    if (row["ignores-setup-py"].present() && row["ignores-setup-py"].flag()) source.implied_requirements.clear();
    add(row);
  }
}

}  // namespace

fs::path top_directory(const store::Entry& entry) {
  const std::vector<fs::path> top = os::list_directory(entry.root);
  return top.size() == 1 && fs::is_directory(fs::symlink_status(top.front())) ? top.front() : entry.root;
}

Source read_source(const store::Entry& entry) {
  return read_source(top_directory(entry));
}

Source read_source(const fs::path& root) {
  // PEP 517 prescribes setuptools for a project that names no build system.
  Source source{root,
                os::try_read_file(root / "PKG-INFO").value_or(""),
                {"setuptools>=40.8.0"},
                "setuptools.build_meta:__legacy__"};
  if (const auto text = os::try_read_file(root / "pyproject.toml")) read_pyproject(*text, source);
  source.listed_metadata = with_egg_requirements(root, source.metadata);

  add_implied_requirements(os::try_read_file(root / "setup.py").value_or(""), source);
  return source;
}

}  // namespace gpuenv::build
