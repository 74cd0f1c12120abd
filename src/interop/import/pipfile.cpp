#include "import/pipfile.hpp"

#include "gpuenv/os/file_status.hpp"
#include "import/locked_packages.hpp"

namespace gpuenv::interop {
namespace {

using Role = DeclaredIndex::Role;

/// Pipenv asks only its first source, unless a package names another.
void read_sources(const Value& sources, const fs::path& file, DependencyFile& declared) {
  for (const Value& source : sources.items()) {
    const std::string name = source["name"].text_or("");
    const Role role = lower(name) == "pypi" ? Role::pypi : declared.indexes.empty() ? Role::last : Role::by_name;
    declared.indexes.push_back({role, source.required("url").text(), file, name});
  }
}

std::string read_python(const Document& document, const Value& table, DependencyFile& declared) {
  const Value& python = table["python_full_version"].present() ? table["python_full_version"] : table["python_version"];
  require_python(document.at(python, python.text_or("")), declared);
  return python.text_or("");
}

/// A marker's variable may be a key of its own, as in `sys_platform = "== 'linux'"`.
python::Requirement read_requirement(const Value& entry) {
  Strings markers;
  for (const Value& member : entry.is_map() ? entry.members() : std::span<const Value>()) {
    if (member.key() == "markers") markers.push_back(member.text());
    if (python::Marker::parse(member.key() + " == ''")) markers.push_back(member.key() + " " + member.text());
  }
  const std::string version = version_in(entry);
  return requirement_of(entry, !version.empty() && is_digit(version.front()) ? "==" + version : version, markers);
}

/// Ties a package to the source that it names, unless that is the one which is asked anyway.
void read_index(const Value& entry, DependencyFile& declared) {
  const std::string name = entry.is_map() ? entry["index"].text_or("") : "";
  if (name.empty() || (!declared.indexes.empty() && declared.indexes.front().name == name)) return;
  declared.index_names[python::normalize_name(entry.key())] = name;
}

void leave_out_categories(const Value& root, const Strings& known, DependencyFile& declared) {
  Strings categories;
  for (const Value& member : root.members()) {
    if (!contains(known, member.key()) && member.is_map() && !member.members().empty()) {
      categories.push_back(member.key());
    }
  }
  leave_out("the tables", categories, declared);
}

}  // namespace

void read_pipfile(const fs::path& file, DependencyFile& declared) {
  const Document document = Document::read_toml(file);
  read_sources(document.root["source"], file, declared);
  read_python(document, document.root["requires"], declared);
  for (const Value& entry : document.root["packages"].members()) {
    const DirectLocation location = DirectLocation::read(entry);
    declared.pip.push_back(document.at(entry, requirement_line(read_requirement(entry), location)));
    if (!location.empty()) declared.direct_projects.push_back(python::normalize_name(entry.key()));
    read_index(entry, declared);
  }
  leave_out_categories(document.root, {"source", "requires", "packages"}, declared);
}

void read_pipfile_lock(const fs::path& file, DependencyFile& declared) {
  const Document document = Document::read_json(file);
  const Value& settings = document.root["_meta"];
  read_sources(settings["sources"], file, declared);
  ForeignLockfile lockfile{.python = read_python(document, settings["requires"], declared)};
  std::vector<LockedDependency> all;
  for (const Value& entry : document.root.required("default").members()) {
    const python::Requirement requirement = read_requirement(entry);
    const bool is_pinned = requirement.specifiers.is_exact_pin();
    lockfile.packages.push_back({.where = document.at(entry, ""),
                                 .name = requirement.project(),
                                 .version = is_pinned ? requirement.specifiers.clauses.front().text : "",
                                 .marker = requirement.marker,
                                 .location = DirectLocation::read(entry)});
    all.push_back({requirement});
    read_index(entry, declared);
  }
  lockfile.direct = all;
  if (const fs::path beside = file.parent_path() / "Pipfile"; os::status_of(beside)) {
    DependencyFile project;
    read_pipfile(beside, project);
    // Pipenv gives a local directory a made-up name, which need not be the same in the two files.
    project.direct_projects.clear();
    lockfile.direct = direct_dependencies_of(project);
  }
  leave_out_categories(document.root, {"_meta", "default"}, declared);
  add_locked_packages(lockfile, file, declared);
}

}  // namespace gpuenv::interop
