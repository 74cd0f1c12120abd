#include "import/uv_lock.hpp"

#include <fmt/core.h>

#include "gpuenv/fetch/url.hpp"
#include "import/declared_groups.hpp"
#include "import/locked_packages.hpp"

namespace gpuenv::interop {
namespace {

/// A dependency repeats the version and the source of its package whenever the name alone is ambiguous.
std::string variant_of(const Value& table) {
  return table["source"].present() ? table["version"].text_or("") + to_json(table["source"]) : "";
}

std::vector<LockedDependency> read_dependencies(const Value& list) {
  std::vector<LockedDependency> dependencies;
  for (const Value& entry : list.items()) {
    dependencies.push_back({{.name = entry.required("name").text(),
                             .extras = entry["extra"].texts(),
                             .marker = read_marker(entry, entry["marker"].text_or(""))},
                            variant_of(entry)});
  }
  return dependencies;
}

DirectLocation read_location(const Value& source) {
  DirectLocation location{.url = source["url"].text_or(""),
                          .subdirectory = source["subdirectory"].text_or(""),
                          .is_editable = source["editable"].present()};
  for (const char* key : {"editable", "virtual", "directory", "path"}) {
    location.path = source[key].text_or(location.path);
  }
  if (!source["git"].present()) return location;
  // The URL has the form REPOSITORY?subdirectory=PATH&rev=REF#COMMIT.
  const auto [url, commit] = cut(source["git"].text(), "#");
  const auto [repository, query] = cut(url, "?");
  location.git = repository;
  location.ref = commit;
  location.subdirectory = fetch::percent_decode(cut(cut(query, "subdirectory=").second, "&").first);
  return location;
}

LockedPackage read_package(const Document& document, const Value& table) {
  LockedPackage package = locked_package(document, table);
  package.variant = variant_of(table);
  package.location = read_location(table["source"]);
  package.index = table["source"]["registry"].text_or("");
  package.dependencies[""] = read_dependencies(table["dependencies"]);
  for (const Value& extra : table["optional-dependencies"].members()) {
    package.dependencies[python::normalize_name(extra.key())] = read_dependencies(extra);
  }
  return package;
}

/// Reports the extras and groups that the scope leaves out, and records the locked versions of what its extras hold.
void note_extras(const Document& document, const Value& project, DependencyFile& declared) {
  if (declared.scope == Scope::main) {
    leave_out("the extras", keys_of(project["optional-dependencies"]), declared);
    leave_out("the groups", keys_of(project["dev-dependencies"]), declared);
  }
  for (const Value& extra : project["optional-dependencies"].members()) {
    for (const Value& entry : extra.items()) {
      for (const Value& table : document.root["package"].items()) {
        if (table["name"].text() != entry["name"].text() || !table["version"].present()) continue;
        declared.optional.push_back(table["name"].text() + "==" + entry["version"].text_or(table["version"].text()));
      }
    }
  }
}

/// Adds the extras or the groups in `table`. `project` is the pyproject.toml that says which are installed by default.
void read_groups(const Value& table, GroupKind kind, const std::optional<DependencyFile>& project,
                 ForeignLockfile& lockfile, DependencyFile& declared) {
  ForeignLockfile part = lockfile;
  part.has_extra_everywhere = true;
  for (const Value& list : table.members()) {
    DeclaredGroup& group = add_group(kind, list.key(), declared);
    const DeclaredGroup* stated = project ? find_group(group.id, *project) : nullptr;
    group.is_default = stated != nullptr ? stated->is_default : group.id == GroupId{GroupKind::group, "dev"};
    part.extra = fmt::format("{}-{}-{}-{}", kind == GroupKind::extra ? "extra" : "group", declared.name.size(),
                             declared.name, group.id.name);
    try_reading("the packages", group.content.dropped, [&] {
      part.direct.emplace();
      for (const LockedDependency& dependency : read_dependencies(list)) {
        if (dependency.requirement.project() == declared.name) {
          group.content.pip.emplace_back(dependency.requirement.str());
        } else {
          part.direct->push_back(dependency);
        }
      }
      lockfile.in_groups.merge(add_locked_group(part, declared.files.front(), group.content));
    });
  }
}

}  // namespace

void read_uv_lock(const fs::path& file, DependencyFile& declared) {
  const Document document = Document::read_toml(file);
  const Value& root = document.root;
  if (root.required("version").number() != 1) throw root["version"].error("gpuenv reads only version 1 of uv.lock");
  const std::optional<DependencyFile> project = read_project_beside(file, declared);
  ForeignLockfile lockfile{.has_graph = true, .python = root["requires-python"].text_or("")};
  require_python(document.at(root["requires-python"], lockfile.python), declared);

  const Strings members = root["manifest"]["members"].texts();
  std::vector<LockedDependency> of_members;
  const Value* own_table = nullptr;
  for (const Value& table : root.required("package").items()) {
    const LockedPackage& package = lockfile.packages.emplace_back(read_package(document, table));
    const std::vector<LockedDependency>& needs = package.dependencies.at("");
    if (package.location.path == ".") {
      lockfile.direct = needs;
      declared.name = package.name;
      declared.is_package = package.location.is_editable;
      note_extras(document, table, declared);
      own_table = &table;
    } else if (contains(members, package.name) && table["source"]["virtual"].present()) {
      of_members.insert(of_members.end(), needs.begin(), needs.end());
    } else if (contains(members, package.name)) {
      of_members.push_back({{package.name}});
    }
  }
  // A workspace whose root is no project installs all of its members.
  if (!lockfile.direct && !of_members.empty()) lockfile.direct = of_members;
  settle_default_index(lockfile, file, project.has_value(), declared);
  if (declared.scope == Scope::project && own_table != nullptr) {
    read_groups((*own_table)["dev-dependencies"], GroupKind::group, project, lockfile, declared);
    read_groups((*own_table)["optional-dependencies"], GroupKind::extra, project, lockfile, declared);
  } else if (declared.scope == Scope::project) {
    read_groups(root["manifest"]["dependency-groups"], GroupKind::group, project, lockfile, declared);
  }
  add_locked_packages(lockfile, file, declared);
}

}  // namespace gpuenv::interop
