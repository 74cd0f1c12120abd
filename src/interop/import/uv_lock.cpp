#include "import/uv_lock.hpp"

#include "gpuenv/fetch/url.hpp"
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

/// Reports the project's extras and groups, and records the locked versions of what its extras hold.
void leave_out_extras(const Document& document, const Value& project, DependencyFile& declared) {
  leave_out("the extras", keys_of(project["optional-dependencies"]), declared);
  leave_out("the groups", keys_of(project["dev-dependencies"]), declared);
  for (const Value& extra : project["optional-dependencies"].members()) {
    for (const Value& entry : extra.items()) {
      for (const Value& table : document.root["package"].items()) {
        if (table["name"].text() != entry["name"].text() || !table["version"].present()) continue;
        declared.optional.push_back(table["name"].text() + "==" + entry["version"].text_or(table["version"].text()));
      }
    }
  }
}

}  // namespace

void read_uv_lock(const fs::path& file, DependencyFile& declared) {
  const Document document = Document::read_toml(file);
  const Value& root = document.root;
  if (root.required("version").number() != 1) throw root["version"].error("gpuenv reads only version 1 of uv.lock");
  const bool has_project = read_project_beside(file, declared).has_value();
  ForeignLockfile lockfile{.has_graph = true, .python = root["requires-python"].text_or("")};
  require_python(document.at(root["requires-python"], lockfile.python), declared);

  const Strings members = root["manifest"]["members"].texts();
  std::vector<LockedDependency> of_members;
  for (const Value& table : root.required("package").items()) {
    const LockedPackage& package = lockfile.packages.emplace_back(read_package(document, table));
    const std::vector<LockedDependency>& needs = package.dependencies.at("");
    if (package.location.path == ".") {
      lockfile.direct = needs;
      declared.name = package.name;
      declared.is_package = package.location.is_editable;
      leave_out_extras(document, table, declared);
    } else if (contains(members, package.name) && table["source"]["virtual"].present()) {
      of_members.insert(of_members.end(), needs.begin(), needs.end());
    } else if (contains(members, package.name)) {
      of_members.push_back({{package.name}});
    }
  }
  // A workspace whose root is no project installs all of its members.
  if (!lockfile.direct && !of_members.empty()) lockfile.direct = of_members;
  settle_default_index(lockfile, file, has_project, declared);
  add_locked_packages(lockfile, file, declared);
}

}  // namespace gpuenv::interop
