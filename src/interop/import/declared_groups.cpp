#include "import/declared_groups.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "gpuenv/python/requirement.hpp"

namespace gpuenv::interop {

DeclaredGroup& add_group(GroupKind kind, const std::string& name, DependencyFile& declared) {
  const GroupId id{kind, python::normalize_name(name)};
  const auto found = std::ranges::find(declared.groups, id, &DeclaredGroup::id);
  if (found != declared.groups.end()) return *found;
  return declared.groups.emplace_back(DeclaredGroup{.id = id, .content = {.indexes = declared.indexes}});
}

const DeclaredGroup* find_group(const GroupId& id, const DependencyFile& declared) {
  const auto found = std::ranges::find(declared.groups, id, &DeclaredGroup::id);
  return found == declared.groups.end() ? nullptr : &*found;
}

std::vector<const DeclaredGroup*> with_included(std::vector<GroupId> ids, const DependencyFile& declared) {
  std::vector<const DeclaredGroup*> groups;
  for (std::size_t i = 0; i < ids.size(); ++i) {
    const DeclaredGroup* group = find_group(ids[i], declared);
    if (group == nullptr || std::ranges::count(groups, group) > 0) continue;
    groups.push_back(group);
    for (const IncludedGroup& included : group->includes) ids.push_back(included.id);
  }
  return groups;
}

std::string manifest_name(const DeclaredGroup& group, const DependencyFile& declared) {
  std::string name = group.id.name;
  const auto takes_it = [&](const DeclaredGroup& other) {
    return other.id.name == name && (other.id.kind < group.id.kind || name != group.id.name);
  };
  while (std::ranges::any_of(declared.groups, takes_it)) {
    name += group.id.kind == GroupKind::extra ? "-extra" : "-feature";
  }
  return name;
}

bool try_reading(const std::string& what, Strings& dropped, const std::function<void()>& read) {
  try {
    read();
    return true;
  } catch (const Error& error) {
    if (error.failure() == Failure::interrupted) throw;
    dropped.push_back(fmt::format("{}: {}", what, error.what()));
    return false;
  }
}

void add_report(const ImportResult& report, const std::string& part, ImportResult& result) {
  for (const std::string& line : report.dropped) {
    const auto [what, why] = cut(line, ": ");
    if (!contains(result.dropped, line)) result.dropped.push_back(fmt::format("{} in {}: {}", what, part, why));
  }
  for (const std::string& line : report.guessed) {
    if (!contains(result.guessed, line)) result.guessed.push_back(fmt::format("{} (in {})", line, part));
  }
}

void include_own_extras(DependencyFile& declared) {
  for (DeclaredGroup& group : declared.groups) {
    if (group.id.kind == GroupKind::feature) continue;
    for (Value& entry : std::exchange(group.content.pip, {})) {
      const auto requirement = python::Requirement::parse(entry.text());
      if (!requirement || !requirement->url.empty() ||
          requirement->project() != python::normalize_name(declared.name)) {
        group.content.pip.push_back(std::move(entry));
        continue;
      }
      if (requirement->extras.empty()) group.content.dropped.push_back(entry.text() + ": it is the project itself");
      for (const std::string& extra : requirement->extras) {
        group.includes.push_back({{GroupKind::extra, python::normalize_name(extra)}, requirement->marker});
      }
    }
  }
}

}  // namespace gpuenv::interop
