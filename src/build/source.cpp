#include <toml++/toml.h>

#include <algorithm>

#include "gpuenv/build/builder.hpp"

namespace gpuenv::build {
namespace {

Strings texts_of(const toml::array* array) {
  Strings texts;
  if (array == nullptr) return texts;
  for (const toml::node& item : *array) texts.push_back(item.value_or(std::string()));
  return texts;
}

/// The one folder that holds everything, or else the archive's own root.
fs::path project_root(const store::Entry& entry) {
  const std::vector<fs::path> top = os::list_folder(entry.root);
  return top.size() == 1 && fs::is_directory(fs::symlink_status(top.front())) ? top.front() : entry.root;
}

}  // namespace

Source read_source(const store::Entry& entry) {
  const fs::path root = project_root(entry);
  Source source{root,
                os::try_read_file(root / "PKG-INFO").value_or(""),
                {"setuptools>=40.8.0"},
                "setuptools.build_meta:__legacy__"};
  const auto text = os::try_read_file(root / "pyproject.toml");
  if (!text) return source;
  try {
    const toml::table document = toml::parse(*text);
    const auto system = document["build-system"];
    if (system["requires"].is_array()) source.requirements = texts_of(system["requires"].as_array());
    source.backend = system["build-backend"].value_or(source.backend);
    source.backend_path = texts_of(system["backend-path"].as_array());
  } catch (const toml::parse_error& problem) {
    throw Error(Failure::other, "its pyproject.toml is not valid TOML: " + std::string(problem.description()));
  }
  return source;
}

}  // namespace gpuenv::build
