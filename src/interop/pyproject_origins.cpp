// Where a pyproject.toml takes its dependencies from. A name that is private there is anyone's to register on PyPI, so
// none of this may be passed over.
#include <fmt/core.h>

#include <algorithm>

#include "gpuenv/os/files.hpp"
#include "gpuenv/python/requirement.hpp"
#include "toml.hpp"

namespace gpuenv::interop {
namespace {

using Node = toml::node_view<const toml::node>;
using Role = ListedIndex::Role;

std::string text_of(Node node) {
  return node.value_or(std::string());
}

/// The items of an array; anything else is an array of itself.
std::vector<Node> items_of(Node node) {
  if (!node.is_array()) return node ? std::vector{node} : std::vector<Node>();
  std::vector<Node> items;
  for (const toml::node& item : *node.as_array()) items.emplace_back(item);
  return items;
}

void read_uv_indexes(Node settings, const fs::path& file, std::vector<ListedIndex>& indexes) {
  for (const Node index : items_of(settings["index"])) {
    const Role role = index["explicit"].value_or(false)  ? Role::by_name
                      : index["default"].value_or(false) ? Role::last
                                                         : Role::first;
    indexes.push_back({role, text_of(index["url"]), file, text_of(index["name"]), text_of(index["format"]) == "flat"});
  }
  for (const Node table : {settings, settings["pip"]}) {
    for (const Node url : items_of(table["extra-index-url"])) indexes.push_back({Role::first, text_of(url), file});
    for (const Node url : items_of(table["find-links"])) indexes.push_back({Role::first, text_of(url), file, "", true});
    for (const Node url : items_of(table["index-url"])) indexes.push_back({Role::last, text_of(url), file});
  }
}

/// A primary source switches PyPI off, unless that is listed too.
void read_poetry_indexes(Node sources, const fs::path& file, std::vector<ListedIndex>& indexes) {
  const std::vector<Node> items = items_of(sources);
  const auto is_pypi = [](Node source) { return lower(text_of(source["name"])) == "pypi"; };
  const bool has_pypi = std::any_of(items.begin(), items.end(), is_pypi);
  for (const Node source : items) {
    const std::string priority = source["default"].value_or(false) ? "default" : text_of(source["priority"]);
    const bool replaces_pypi = !has_pypi && (priority == "primary" || priority == "default");
    const Role role = is_pypi(source)          ? Role::pypi
                      : priority == "explicit" ? Role::by_name
                      : replaces_pypi          ? Role::last
                                               : Role::first;
    indexes.push_back({role, text_of(source["url"]), file, text_of(source["name"])});
  }
}

void read_pdm_indexes(Node sources, const fs::path& file, std::vector<ListedIndex>& indexes) {
  for (const Node source : items_of(sources)) {
    const std::string name = text_of(source["name"]);
    indexes.push_back({name == "pypi" ? Role::pypi : Role::first, text_of(source["url"]), file, name,
                       text_of(source["type"]) == "find_links"});
  }
}

/// The Python is not known yet, so a marker that asks about it counts as true.
bool is_for_linux(Node origin) {
  if (origin["extra"] || origin["group"]) return false;
  const auto marker = python::Marker::parse(text_of(origin["marker"]));
  return !marker || contains(marker->str(), "python") || marker->evaluate(linux_markers());
}

/// The entry for `project` in a table of uv's sources or Poetry's dependencies; of several, the first for Linux.
Node origin_in(Node table, const std::string& project) {
  if (!table.is_table()) return {};
  for (const auto& [key, entry] : *table.as_table()) {
    if (python::normalize_name(key.str()) != project) continue;
    const std::vector<Node> origins = items_of(Node(entry));
    if (const auto found = std::find_if(origins.begin(), origins.end(), is_for_linux); found != origins.end())
      return *found;
  }
  return {};
}

/// Relative to `root`. Empty when no member has that name.
fs::path workspace_member(const toml::table& document, const fs::path& root, const std::string& project) {
  for (const Node pattern : items_of(document.at_path("tool.uv.workspace.members"))) {
    std::vector<fs::path> folders{root};
    for (const std::string& part : split(text_of(pattern), '/')) {
      if (part.empty() || part == ".") continue;
      for (const fs::path& parent : std::exchange(folders, {})) {
        for (const fs::path& child : os::list_if_readable(parent)) {
          if (glob_matches(part, child.filename().native())) folders.push_back(child);
        }
      }
    }
    for (const fs::path& folder : folders) {
      if (!os::status_of(folder / "pyproject.toml")) continue;
      const toml::table member = parse_toml(*read_text(folder / "pyproject.toml"));
      if (python::normalize_name(text_of(member.at_path("project.name"))) == project)
        return folder.lexically_relative(root);
    }
  }
  return {};
}

/// The requirement as pip would write it for that repository, URL or path. Empty for an origin of another kind.
std::string direct_requirement(python::Requirement requirement, Node origin, const std::string& path,
                               bool is_editable) {
  if (!path.empty()) {
    const std::string extras = requirement.extras.empty() ? "" : "[" + join(requirement.extras, ",") + "]";
    return fmt::format("{}{}{}{}{}", is_editable ? "-e " : "", path.starts_with('/') ? "" : "./", path, extras,
                       requirement.marker ? "; " + requirement.marker->str() : "");
  }
  requirement.url = text_of(origin["url"]);
  if (std::string git = text_of(origin["git"]); !git.empty()) {
    if (!contains(git, "://")) git = "ssh://" + replace_all(git, ":", "/");
    const std::string ref = text_of(origin["rev"]) + text_of(origin["tag"]) + text_of(origin["branch"]);
    requirement.url = (git.starts_with("git+") ? "" : "git+") + git + (ref.empty() ? "" : "@" + ref);
  }
  if (requirement.url.empty()) return "";
  if (origin["subdirectory"]) requirement.url += "#subdirectory=" + text_of(origin["subdirectory"]);
  return requirement.str();
}

}  // namespace

void read_origins(const toml::table& document, const fs::path& file, Listing& listing) {
  if (const fs::path own = file.parent_path() / "uv.toml"; os::status_of(own)) {
    const toml::table settings = parse_toml(*read_text(own));
    read_uv_indexes(Node(settings), own, listing.indexes);
  }
  read_uv_indexes(document.at_path("tool.uv"), file, listing.indexes);
  read_poetry_indexes(document.at_path("tool.poetry.source"), file, listing.indexes);
  read_pdm_indexes(document.at_path("tool.pdm.source"), file, listing.indexes);
  std::erase_if(listing.indexes, [](const ListedIndex& index) { return index.url.empty(); });

  for (Value& entry : listing.pip) {
    const auto requirement = python::Requirement::parse(entry.text());
    if (!requirement || !requirement->url.empty()) continue;
    const std::string project = requirement->project();
    Node origin = origin_in(document.at_path("tool.uv.sources"), project);
    if (!origin) origin = origin_in(document.at_path("tool.poetry.dependencies"), project);
    if (const std::string index = text_of(origin["index"]) + text_of(origin["source"]); !index.empty()) {
      listing.index_names[project] = index;
    }
    const bool is_member = origin["workspace"].value_or(false);
    const std::string path = is_member ? workspace_member(document, fs::absolute(file).parent_path(), project).string()
                                       : text_of(origin["path"]);
    if (is_member && path.empty()) {
      throw entry.error(requirement->name + " is a member of a uv workspace that this file does not define")
          .with_hint("import the workspace's own pyproject.toml, or give the package a 'path' under [tool.uv.sources]");
    }
    const bool is_editable = origin["editable"].value_or(origin["develop"].value_or(is_member));
    if (std::string direct = direct_requirement(*requirement, origin, path, is_editable); !direct.empty()) {
      entry.set_text(std::move(direct));
    }
  }
}

}  // namespace gpuenv::interop
