#include "gpuenv/build/definition.hpp"

#include <algorithm>

#include "gpuenv/build/inputs.hpp"
#include "gpuenv/os/files.hpp"
#include "gpuenv/python/pyproject.hpp"
#include "gpuenv/python/requirement.hpp"

namespace gpuenv::build {
namespace {

std::string text_of(const fs::path& file) {
  return decode_text(os::try_read_file(file).value_or(""));
}

/// A table under [tool] is named after the tool that reads it, so it matters if the build requires that tool. Its name
/// may be shorter than the package's, as with [tool.hatch] and hatchling. The project's own setup.py may have one too.
bool is_read_by_build(const std::string& tool, const Value& pyproject) {
  Strings readers{"setuptools", "distutils", pyproject["project"]["name"].text_or("")};
  for (const std::string& text : pyproject["build-system"]["requires"].texts()) {
    readers.push_back(text.substr(0, text.find_first_of(" =<>!~[;@")));
  }
  readers.emplace_back(cut(pyproject["build-system"]["build-backend"].text_or(""), ".").first);
  return std::ranges::any_of(readers, [&](const std::string& reader) {
    return contains(python::normalize_name(reader), python::normalize_name(tool));
  });
}

/// Returns what a build can learn from a pyproject.toml. A file that does not parse counts whole.
std::string build_part_of_pyproject(const std::string& text) {
  try {
    const Value pyproject = python::parse_toml(text, "", python::KeyOrder::sorted);
    Value part = Value::map().set("build-system", pyproject["build-system"]).set("project", pyproject["project"]);
    for (const Value& tool : pyproject["tool"].members()) {
      if (is_read_by_build(tool.key(), pyproject)) part.set("tool." + tool.key(), tool);
    }
    return to_json(part);
  } catch (const Error&) {
    return text;
  }
}

/// Returns the sections of a setup.cfg from which setuptools takes a project's metadata.
std::string build_part_of_setup_cfg(const std::string& text) {
  std::string part;
  bool counts = false;
  for (const std::string& line : split(text, '\n')) {
    if (line.starts_with('[')) {
      counts = std::ranges::any_of(Strings{"[metadata", "[options", "[extras", "[egg_info", "[versioneer"},
                                   [&](const std::string& start) { return line.starts_with(start); });
    }
    if (counts && !trim(line).empty()) part += line + "\n";
  }
  return part;
}

}  // namespace

std::vector<fs::path> files_of_definition(const fs::path& directory) {
  std::vector<fs::path> files;
  for (const char* name : definition_files) files.push_back(directory / name);
  for (const fs::path& parent : {directory, directory / "requirements"}) {
    for (const fs::path& file : os::list_directory(parent)) {
      if (file.extension() == ".txt" && (parent != directory || file.filename().native().starts_with("requirements"))) {
        files.push_back(file);
      }
    }
  }
  return files;
}

std::optional<Sha256> digest_of_definition(const fs::path& directory) {
  if (!fs::exists(directory / "pyproject.toml") && !fs::exists(directory / "setup.py")) return std::nullopt;
  std::string digests;
  for (const fs::path& file : files_of_definition(directory)) {
    std::string text = text_of(file);
    if (file.filename() == "pyproject.toml") text = build_part_of_pyproject(text);
    if (file.filename() == "setup.cfg") text = build_part_of_setup_cfg(text);
    digests += Sha256::of(text).hex();
  }
  return Sha256::of(digests);
}

Sha256 former_digest_of_definition(const fs::path& directory) {
  std::string digests;
  for (const fs::path& file : files_of_definition(directory)) digests += Sha256::of(text_of(file)).hex();
  return Sha256::of(digests);
}

}  // namespace gpuenv::build
