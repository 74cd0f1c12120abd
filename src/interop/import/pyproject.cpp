#include "import/pyproject.hpp"

#include <fmt/core.h>

#include "gpuenv/os/file_status.hpp"
#include "import/declared_groups.hpp"
#include "import/pixi.hpp"
#include "import/poetry.hpp"
#include "import/pyproject_groups.hpp"
#include "import/pyproject_sources.hpp"
#include "import/requirements_txt.hpp"
#include "import/setup_cfg.hpp"
#include "import/setup_py.hpp"

namespace gpuenv::interop {
namespace {

void read_uv_settings(const Value& uv, DependencyFile& declared) {
  for (const Value& entry : uv["constraint-dependencies"].items()) declared.constraints.push_back(entry);
  for (const Value& entry : uv["override-dependencies"].items()) declared.overrides.push_back(entry);
  for (const char* key : {"exclude-newer", "prerelease", "resolution", "no-build-isolation",
                          "no-build-isolation-package", "extra-build-dependencies", "dependency-metadata"}) {
    if (uv[key].present()) declared.dropped.push_back(fmt::format("tool.uv.{}: this setting is not read", key));
  }
}

void note_optional(const Value& root, DependencyFile& declared) {
  for (const Value& extra : root["project"]["optional-dependencies"].members()) {
    for (const std::string& text : extra.texts()) declared.optional.push_back(text);
  }
  for (const Value& group : root["dependency-groups"].members()) {
    for (const Value& entry : group.items()) {
      if (!entry.is_map()) declared.optional.push_back(entry.text_or(""));
    }
  }
}

void leave_out_extras(const Value& root, DependencyFile& declared) {
  for (const char* path : {"project.optional-dependencies", "dependency-groups", "tool.poetry.group",
                           "tool.poetry.dev-dependencies", "tool.uv.dev-dependencies", "tool.pdm.dev-dependencies"}) {
    const Value* table = &root;
    for (const std::string& key : split(path, '.')) table = &(*table)[key];
    if (table->present()) declared.dropped.push_back(fmt::format("{}: only the main dependencies are read", path));
  }
}

void read_listed(const Document& document, DependencyFile& declared) {
  const Value& project = document.root["project"];
  const Value& tool = document.root["tool"];
  declared.name = project["name"].text_or(tool["poetry"]["name"].text_or(""));
  declared.is_package =
      document.root["build-system"].present() && tool["poetry"]["package-mode"].text_or("") != "false";
  require_python(document.at(project["requires-python"], project["requires-python"].text_or("")), declared);
  for (const Value& entry : project["dependencies"].items()) declared.pip.push_back(document.at(entry, entry.text()));
  if (declared.scope == Scope::project) read_pyproject_groups(document, declared);
  read_poetry_dependencies(document, tool["poetry"]["dependencies"], declared);
  if (declared.edition == Edition::current) {
    read_uv_settings(tool["uv"], declared);
    if (tool["pixi"].present()) read_pixi_table(document, tool["pixi"], declared);
  }
  if (declared.scope == Scope::project) {
    // A mistake here has been reported with its group.
    Strings ignored;
    try_reading("", ignored, [&] { note_optional(document.root, declared); });
  } else {
    note_optional(document.root, declared);
    leave_out_extras(document.root, declared);
  }
}

/// Without a table `project`, everything is dynamic.
void read_dynamic(const Document& document, const fs::path& directory, DependencyFile& declared) {
  const Value& project = document.root["project"];
  const Value& tool = document.root["tool"];
  if (tool["poetry"]["dependencies"].present() ||
      (project.present() && !contains(project["dynamic"].texts(), "dependencies"))) {
    return;
  }
  const Value& of_hatch = tool["hatch"]["metadata"]["hooks"]["requirements_txt"];
  for (const Value* files :
       {&tool["setuptools"]["dynamic"]["dependencies"]["file"], &of_hatch["files"], &of_hatch["filename"]}) {
    for (const Value& name : files->items()) RequirementsReader(declared).include(name);
    if (files->present()) return;
  }
  for (const auto& [name, read] : {std::pair{"setup.py", &read_setup_py}, std::pair{"setup.cfg", &read_setup_cfg}}) {
    if (!os::status_of(directory / name) || !read(directory / name, declared)) continue;
    declared.files.push_back(directory / name);
    declared.is_package = true;
    declared.guessed.push_back(fmt::format("the dependencies of {}, since pyproject.toml lists none", name));
    return;
  }
  if (!project.present()) return;
  throw project["dynamic"]
      .error("the dependencies are dynamic, and no file beside this one lists them")
      .with_hint("write a manifest with \"pip: ['-e .']\", which asks the build backend");
}

void read_sources(const Document& document, const fs::path& file, DependencyFile& declared) {
  include_own_extras(declared);
  read_dependency_sources({fs::absolute(file).lexically_normal(), parse_toml(*document.origin)}, declared);
}

}  // namespace

void read_pyproject(const fs::path& file, DependencyFile& declared) {
  const Document document = Document::read_toml(file);
  read_listed(document, declared);
  read_dynamic(document, file.parent_path(), declared);
  if (declared.scope == Scope::project) read_dynamic_extras(document, declared);
  read_sources(document, file, declared);
}

void read_static_pyproject(const fs::path& file, DependencyFile& declared) {
  const Document document = Document::read_toml(file);
  read_listed(document, declared);
  read_sources(document, file, declared);
}

}  // namespace gpuenv::interop
