#include "import/poetry_lock.hpp"

#include "import/declared_groups.hpp"
#include "import/locked_packages.hpp"
#include "import/poetry.hpp"

namespace gpuenv::interop {
namespace {

void read_source(const Value& source, LockedPackage& package) {
  const std::string type = source["type"].text_or("");
  const std::string url = source["url"].text_or("");
  package.location.subdirectory = source["subdirectory"].text_or("");
  if (type == "git") {
    package.location.git = url;
    package.location.ref = source["resolved_reference"].text_or(source["reference"].text_or(""));
  } else if (type == "directory" || type == "file") {
    package.location.path = url;
  } else if (type == "url") {
    package.location.url = url;
  } else {
    package.index = url;
  }
}

/// Lists the extras that name a dependency. Their items look like "pandas[excel] (>=1.3)".
Strings extras_with(const std::string& name, const Value& extras) {
  Strings found;
  for (const Value& extra : extras.members()) {
    for (const std::string& item : extra.texts()) {
      if (python::normalize_name(item.substr(0, item.find_first_of(" [(;<>=!~"))) == name) {
        found.push_back(python::normalize_name(extra.key()));
      }
    }
  }
  return found;
}

void read_dependencies(const Value& table, LockedPackage& package) {
  for (const Value& member : table["dependencies"].members()) {
    for (const Value& entry : member.items()) {
      // The range only tells apart the locked versions of one package, so one that PEP 440 lacks is left open.
      const Strings ranges = poetry_ranges(version_in(entry));
      const bool is_plain = ranges.size() == 1 && python::SpecifierSet::parse(ranges.front());
      const python::Requirement requirement =
          requirement_of(entry, is_plain ? ranges.front() : "", poetry_markers(entry));
      const bool is_optional = entry.is_map() && is_set(entry["optional"]);
      for (const std::string& extra : is_optional ? extras_with(requirement.project(), table["extras"]) : Strings{""}) {
        package.dependencies[extra].push_back({requirement});
      }
    }
  }
}

/// Poetry 2 writes `groups`, and releases before 1.5 write `category`. Those between write neither.
bool is_main(const Value& table) {
  const Value& groups = table["groups"].present() ? table["groups"] : table["category"];
  return (!groups.present() || contains(groups.texts(), "main")) && !is_set(table["optional"]);
}

/// A package has one marker, or one for each of its groups. The extras belong to the group `main`.
std::optional<python::Marker> marker_in(const Value& table, const std::string& group) {
  const Value& markers = table["markers"];
  if (!markers.is_map()) return read_marker(markers, markers.text_or(""));
  for (const Value& marker : markers.members()) {
    if (python::normalize_name(marker.key()) == group) return read_marker(marker, marker.text());
  }
  return std::nullopt;
}

/// `lockfile` must have a package for each of `tables`.
void read_groups(std::span<const Value> tables, const DependencyFile& project, ForeignLockfile& lockfile,
                 DependencyFile& declared) {
  ForeignLockfile part = lockfile;
  for (const DeclaredGroup& stated : project.groups) {
    DeclaredGroup& group = add_group(stated.id.kind, stated.id.name, declared);
    const bool is_extra = stated.id.kind == GroupKind::extra;
    group.includes = stated.includes;
    group.is_default = stated.is_default;
    group.content.dropped = stated.content.dropped;
    part.direct = direct_dependencies_of(stated.content);
    part.extra = is_extra ? stated.id.name : "";
    try_reading("the packages", group.content.dropped, [&] {
      for (std::size_t i = 0; i < tables.size(); ++i) {
        part.packages[i].marker = marker_in(tables[i], is_extra ? "main" : stated.id.name);
      }
      lockfile.in_groups.merge(add_locked_group(part, declared.files.front(), group.content));
    });
  }
}

}  // namespace

void read_poetry_lock(const fs::path& file, DependencyFile& declared) {
  const Document document = Document::read_toml(file);
  const Value& python = document.root["metadata"]["python-versions"];
  ForeignLockfile lockfile{.has_graph = true, .python = poetry_ranges(python.text_or("")).back()};
  require_python(document.at(python, lockfile.python), declared);
  const std::optional<DependencyFile> project = read_project_beside(file, declared);
  if (project) {
    lockfile.direct = direct_dependencies_of(*project);
    declared.is_package = project->is_package;
  }
  Strings others;
  for (const Value& table : document.root.required("package").items()) {
    LockedPackage package = locked_package(document, table);
    if (!is_main(table)) declared.optional.push_back(package.name + "==" + package.version);
    if (!is_main(table) && !lockfile.direct) {
      others.push_back(package.name);
      continue;
    }
    package.marker = marker_in(table, "main");
    package.location.is_editable = is_set(table["develop"]);
    read_source(table["source"], package);
    read_dependencies(table, package);
    lockfile.packages.push_back(std::move(package));
  }
  leave_out("the packages", others, declared);
  if (project) read_groups(document.root["package"].items(), *project, lockfile, declared);
  add_locked_packages(lockfile, file, declared);
}

}  // namespace gpuenv::interop
