#include "import/pyproject_groups.hpp"

#include "gpuenv/os/file_status.hpp"
#include "import/declared_groups.hpp"
#include "import/poetry.hpp"
#include "import/requirement_table.hpp"
#include "import/requirements_txt.hpp"
#include "import/setup_extras.hpp"

namespace gpuenv::interop {
namespace {

enum class Tool { uv, poetry, pdm, pixi };

/// All of these tools read `dependency-groups`, and each installs other ones by default.
Tool tool_of(const Document& document, const DependencyFile& declared) {
  const Value& tool = document.root["tool"];
  const fs::path directory = fs::path(document.origin->file).parent_path();
  const fs::path imported = declared.files.front().filename();
  if (imported == "uv.lock") return Tool::uv;
  if (imported == "poetry.lock") return Tool::poetry;
  if (tool["pixi"].present()) return Tool::pixi;
  if (tool["uv"].present() || os::status_of(directory / "uv.lock")) return Tool::uv;
  if (tool["poetry"].present() || os::status_of(directory / "poetry.lock")) return Tool::poetry;
  return tool["pdm"]["dev-dependencies"].present() || os::status_of(directory / "pdm.lock") ? Tool::pdm : Tool::uv;
}

/// PDM writes a local directory as a URL that starts from the project's root.
std::string with_plain_path(const std::string& text) {
  const auto [before, after] = cut(text, "file:///${PROJECT_ROOT}/");
  if (before.size() == text.size()) return text;
  const bool is_editable = text.starts_with("-e ");
  const auto [path, marker] = cut(after, ";");
  const auto named = python::Requirement::parse(cut(before.substr(is_editable ? 3 : 0), "@").first);
  python::Requirement requirement = named.value_or(python::Requirement());
  requirement.marker = python::Marker::parse(marker);
  return requirement_line(requirement,
                          {.path = "./" + std::string(trim(cut(path, "#").first)), .is_editable = is_editable});
}

void read_list(const Document& document, const Value& list, DeclaredGroup& group) {
  for (const Value& entry : list.items()) {
    try_reading(entry.location().str(), group.content.dropped, [&] {
      if (entry.is_map()) {
        group.includes.push_back({{GroupKind::group, python::normalize_name(entry.required("include-group").text())}});
      } else {
        group.content.pip.push_back(document.at(entry, with_plain_path(entry.text())));
      }
    });
  }
}

void read_poetry_group(const Document& document, const Value& table, DeclaredGroup& group) {
  group.is_default = !is_set(table["optional"]);
  read_poetry_group_dependencies(document, table["dependencies"], group.content);
  for (const std::string& name : table["include-groups"].texts()) {
    group.includes.push_back({{GroupKind::group, python::normalize_name(name)}});
  }
}

void read_uv_defaults(const Value& uv, DependencyFile& declared) {
  const Value& chosen = uv["default-groups"];
  const bool takes_all = chosen.present() && !chosen.is_list() && chosen.text() == "all";
  Strings names = chosen.present() ? chosen.texts() : Strings{"dev"};
  for (std::string& name : names) name = python::normalize_name(name);
  for (DeclaredGroup& group : declared.groups) {
    if (group.id.kind == GroupKind::group && (takes_all || contains(names, group.id.name))) group.is_default = true;
  }
  for (const std::string& name : keys_of(uv["dependency-groups"])) {
    declared.dropped.push_back("tool.uv.dependency-groups." + name + ": a group has no settings in a manifest");
  }
}

/// Calls `read` for each member of the table at `path`, with the group that it stands for.
void for_each_group(const Document& document, const std::string& path, GroupKind kind, DependencyFile& declared,
                    const std::function<void(const Value&, DeclaredGroup&)>& read) {
  try_reading(path, declared.dropped, [&] {
    const Value* table = &document.root;
    for (const std::string& key : split(path, '.')) table = &(*table)[key];
    for (const Value& member : table->members()) {
      try_reading(path + "." + member.key(), declared.dropped,
                  [&] { read(member, add_group(kind, member.key(), declared)); });
    }
  });
}

}  // namespace

void read_pyproject_groups(const Document& document, DependencyFile& declared) {
  const Value& settings = document.root["tool"];
  const Tool tool = tool_of(document, declared);
  const auto read_listed = [&](const Value& list, DeclaredGroup& group) {
    read_list(document, list, group);
    group.is_default = group.id.kind == GroupKind::group && (tool == Tool::poetry || tool == Tool::pdm);
  };
  for_each_group(document, "dependency-groups", GroupKind::group, declared, read_listed);
  for_each_group(document, "tool.pdm.dev-dependencies", GroupKind::group, declared, read_listed);
  if (const Value& list = settings["uv"]["dev-dependencies"]; list.present()) {
    read_list(document, list, add_group(GroupKind::group, "dev", declared));
  }
  if (const Value& table = settings["poetry"]["dev-dependencies"]; table.present()) {
    try_reading("tool.poetry.dev-dependencies", declared.dropped, [&] {
      read_poetry_group(document, Value::map().set("dependencies", table),
                        add_group(GroupKind::group, "dev", declared));
    });
  }
  for_each_group(document, "tool.poetry.group", GroupKind::group, declared,
                 [&](const Value& table, DeclaredGroup& group) { read_poetry_group(document, table, group); });
  for_each_group(document, "project.optional-dependencies", GroupKind::extra, declared, read_listed);
  for_each_group(document, "tool.poetry.extras", GroupKind::extra, declared,
                 [&](const Value& names, DeclaredGroup& group) {
                   read_poetry_extra(document, settings["poetry"]["dependencies"], names.texts(), group.content);
                 });
  if (tool != Tool::uv) return;
  try_reading("tool.uv's settings for groups", declared.dropped, [&] { read_uv_defaults(settings["uv"], declared); });
}

void read_dynamic_extras(const Document& document, DependencyFile& declared) {
  const Value& project = document.root["project"];
  const bool is_dynamic = project.present() ? contains(project["dynamic"].texts(), "optional-dependencies")
                                            : !document.root["tool"]["poetry"].present();
  if (!is_dynamic) return;
  const std::size_t before = declared.groups.size();
  for (const char* path : {"tool.setuptools.dynamic.optional-dependencies",
                           "tool.hatch.metadata.hooks.requirements_txt.optional-dependencies"}) {
    for_each_group(document, path, GroupKind::extra, declared, [](const Value& entry, DeclaredGroup& group) {
      for (const Value& name : (entry.is_map() ? entry.required("file") : entry).items()) {
        RequirementsReader(group.content).include(name);
      }
    });
  }
  if (declared.groups.size() > before) return;
  const bool is_found = read_setup_extras(fs::path(document.origin->file).replace_filename("setup.py"), declared);
  if (!is_found && project.present() && !project["optional-dependencies"].present()) {
    declared.dropped.emplace_back("project.optional-dependencies: they are dynamic, and no file here lists them");
  }
}

}  // namespace gpuenv::interop
