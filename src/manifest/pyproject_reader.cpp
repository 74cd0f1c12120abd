#include "pyproject_reader.hpp"

#include "gpuenv/manifest/names.hpp"
#include "gpuenv/python/requirement.hpp"
#include "normalize.hpp"

namespace gpuenv::manifest {
namespace {

void append(Value& list, const Value& more) {
  for (const Value& item : more.items()) list.push(item);
}

/// Returns `map` with `items` ahead of those that it has under `key`.
Value with_items(const Value& map, const std::string& key, Value items) {
  Value result = Value::map();
  for (const Value& member : map.members()) {
    lower(member.key()) == key ? append(items, member) : void(result.set(member.key(), member));
  }
  return result.set_if_any(key, std::move(items));
}

Value with_member(const Value& map, const std::string& key, Value value) {
  Value result = Value::map();
  for (const Value& member : map.members()) {
    if (member.key() != key) result.set(member.key(), member);
  }
  return result.set(key, std::move(value));
}

Value with_default(Value map, const std::string& key, const Value& value) {
  const bool has_key = !member_in_any_case(map, key).key().empty();
  return !has_key && value.present() ? map.set(key, value) : map;
}

/// Reads `dependencies` and `requires-python` from `project` into the table of gpuenv's own keys.
Value with_dependencies(const Value& own, const Value& project) {
  Value pip = Value::list();
  append(pip, project["dependencies"]);
  return with_default(with_items(own, "pip", std::move(pip)), "python", project["requires-python"]);
}

/// Adds a dependency group's or an extra's entries to a group. One that names the project itself, as in
/// "project[test]", includes those extras.
Value with_entries(const Value& group, const Value& entries, const std::string& project) {
  Value pip = Value::list();
  Value included = Value::list();
  for (const Value& entry : entries.items()) {
    const auto requirement = entry.is_map() ? std::nullopt : python::Requirement::parse(entry.text());
    if (entry.is_map()) {
      entry.allow_keys({"include-group"});
      included.push(entry.required("include-group"));
    } else if (requirement && requirement->project() == project) {
      for (const std::string& extra : requirement->extras) {
        Value name = entry;
        name.set_text(extra);
        included.push(std::move(name));
      }
    } else {
      pip.push(entry);
    }
  }
  return with_items(with_items(group, "pip", std::move(pip)), "groups", std::move(included));
}

/// Merges gpuenv's own groups, the dependency groups and the extras. Those of one name become one group.
Value groups_of(const Value& pyproject) {
  const Value& project = pyproject["project"];
  std::map<std::string, Value> merged;
  for (const Value& group : pyproject["tool"]["gpuenv"]["groups"].members()) {
    merged[python::normalize_name(group.key())] = group;
  }
  for (const Value* table : {&pyproject["dependency-groups"], &project["optional-dependencies"]}) {
    for (const Value& entries : table->members()) {
      Value& group = merged[python::normalize_name(entries.key())];
      group = with_entries(group, entries, python::normalize_name(project["name"].text_or("")));
    }
  }
  Value groups = Value::map();
  for (auto& [name, group] : merged) groups.set(name, std::move(group));
  return groups;
}

}  // namespace

Value document_of_pyproject(const Value& pyproject) {
  const Value& project = pyproject["project"];
  Value document = Value::map();
  for (const Value& member : pyproject["tool"]["gpuenv"].members()) {
    if (member.key() == "dependencies") {
      throw member.error("unknown key 'dependencies'").with_hint("list them under [project], or here as 'pip'");
    }
    if (member.key() != "groups") document.set(member.key(), member);
  }
  document = with_dependencies(document.set_if_any("groups", groups_of(pyproject)), project);
  // No tool installs an extra unasked, so one that is called `dev` must not pass for the group of that name.
  if (project["optional-dependencies"]["dev"].present() && !pyproject["dependency-groups"]["dev"].present() &&
      !pyproject["tool"]["gpuenv"]["groups"]["dev"].present()) {
    document = with_member(document, "environments",
                           with_default(document["environments"].present() ? document["environments"] : Value::map(),
                                        default_environment, Value::map()));
  }
  return is_valid_name(project["name"].text_or("")) ? with_default(document, "name", project["name"]) : document;
}

Value document_of_script(const Value& header) {
  return with_dependencies(header["tool"]["gpuenv"], header);
}

}  // namespace gpuenv::manifest
