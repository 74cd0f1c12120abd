#include "import/poetry.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "import/declared_groups.hpp"
#include "import/python_versions.hpp"
#include "import/requirement_table.hpp"

namespace gpuenv::interop {
namespace {

std::string pep440_clause(const std::string& text) {
  if (is_digit(text.front())) return "==" + text;
  if (text.starts_with('=') && !text.starts_with("==")) return "=" + text;
  const auto version = python::Version::parse(text.substr(1));
  if (!version || (text.front() != '^' && text.front() != '~')) return text;
  std::size_t fixed = text.front() == '~' && version->release.size() > 1 ? 1 : 0;
  while (text.front() == '^' && version->release[fixed] == 0 && fixed + 1 < version->release.size()) ++fixed;
  python::Version next{.release = version->release};
  next.release.resize(fixed + 1);
  ++next.release.back();
  return fmt::format(">={},<{}", version->str(), next.str());
}

/// Commas or spaces separate the clauses, and a space may also follow an operator.
std::string pep440_range(const std::string& text) {
  Strings clauses;
  std::string clause;
  for (const std::string& word : words(replace_all(text, ",", " "))) {
    clause += word;
    if (clause.find_first_not_of("<>=!~^") == std::string::npos) continue;
    if (clause != "*") clauses.push_back(pep440_clause(clause));
    clause.clear();
  }
  return join(clauses, ",") + clause;
}

std::string python_marker(const Value& python) {
  Strings alternatives;
  for (const std::string& range : poetry_ranges(python.text())) {
    const auto specifiers = python::SpecifierSet::parse(range);
    if (!specifiers) throw python.is_not("a version or range");
    Strings clauses;
    for (const python::Specifier& clause : specifiers->clauses) {
      const std::string text = clause.str();
      clauses.push_back(fmt::format("{} {} '{}'",
                                    clause.version.release.size() > 2 ? "python_full_version" : "python_version",
                                    text.substr(0, text.size() - clause.text.size()), clause.text));
    }
    if (clauses.empty()) return "";
    alternatives.push_back(join(clauses, " and "));
  }
  return join(alternatives, " or ");
}

/// PEP 440 has no alternatives, so the last one is taken, which by custom is the newest.
std::string one_range(const Value& entry, DependencyFile& declared) {
  const Strings ranges = poetry_ranges(version_in(entry));
  if (ranges.size() > 1) {
    declared.guessed.push_back(fmt::format("{}{} for '{}', since a manifest has no alternatives", entry.key(),
                                           ranges.back(), version_in(entry)));
  }
  return ranges.back();
}

bool is_optional(const Value& entry) {
  return entry.is_map() && is_set(entry["optional"]);
}

Strings projects_in(const DependencyFile& declared) {
  Strings projects;
  for (const Value& entry : declared.pip) {
    if (const auto requirement = python::Requirement::parse(entry.text())) projects.push_back(requirement->project());
  }
  return projects;
}

/// Poetry 2 has the version under [project] or [dependency-groups], and says here only where the package comes from.
bool only_gives_source(const Value& entry, const Strings& listed) {
  return entry.is_map() && !entry["version"].present() && contains(listed, python::normalize_name(entry.key()));
}

void leave_out_optional(const python::Requirement& requirement, DependencyFile& declared) {
  declared.optional.push_back(requirement.str());
  const auto has_it = [&](const DeclaredGroup& group) {
    return group.id.kind == GroupKind::extra && contains(projects_in(group.content), requirement.project());
  };
  if (std::ranges::none_of(declared.groups, has_it)) {
    declared.dropped.push_back(requirement.brief() + ": it is optional");
  }
}

/// `is_wanted` says that the entry is taken even if it is optional.
void read_dependency(const Document& document, const Value& entry, bool is_one_of_several, bool is_wanted,
                     DependencyFile& declared) {
  const bool is_current = declared.edition == Edition::current;
  const python::Requirement requirement =
      requirement_of(entry, one_range(entry, declared), is_current ? poetry_markers(entry) : Strings());
  if (is_current && !is_wanted && is_optional(entry)) return leave_out_optional(requirement, declared);
  const bool is_for_an_extra = is_wanted && requirement.marker && contains(requirement.marker->str(), "extra");
  if (is_one_of_several && !is_for_an_extra && pythons_where(requirement.marker, pythons_in("")).empty()) {
    declared.dropped.push_back(requirement.str() + ": it is for another system");
    return;
  }
  // A path is filled in later, together with the sources that the project at that path has.
  DirectLocation location = DirectLocation::read(entry);
  location.path.clear();
  if (!location.empty()) declared.direct_projects.push_back(requirement.project());
  declared.pip.push_back(document.at(entry, requirement_line(requirement, location)));
}

}  // namespace

Strings poetry_ranges(std::string_view text) {
  Strings ranges;
  for (const std::string& part : split(replace_all(text, "||", "|"), '|')) ranges.push_back(pep440_range(part));
  return ranges.empty() ? Strings{""} : ranges;
}

Strings poetry_markers(const Value& entry) {
  if (!entry.is_map()) return {};
  Strings markers{entry["markers"].text_or("")};
  if (entry["python"].present()) markers.push_back(python_marker(entry["python"]));
  if (const std::string platform = entry["platform"].text_or("*"); platform != "*") {
    const bool is_negated = platform.starts_with("!=");
    markers.push_back(fmt::format(
        "sys_platform {} '{}'", is_negated ? "!=" : "==", trim(std::string_view(platform).substr(is_negated ? 2 : 0))));
  }
  std::erase(markers, "");
  return markers;
}

void read_poetry_dependencies(const Document& document, const Value& table, DependencyFile& declared) {
  const Strings listed = projects_in(declared);
  for (const Value& member : table.members()) {
    if (member.key() == "python") {
      require_python(document.at(member, one_range(member, declared)), declared);
      continue;
    }
    for (const Value& entry : member.items()) {
      if (!only_gives_source(entry, listed)) {
        read_dependency(document, entry, member.items().size() > 1, false, declared);
      }
    }
  }
}

void read_poetry_group_dependencies(const Document& document, const Value& table, DependencyFile& group) {
  const Strings listed = projects_in(group);
  for (const Value& member : table.members()) {
    try_reading(member.key(), group.dropped, [&] {
      if (member.key() == "python") throw member.error("only an environment can choose Python");
      for (const Value& entry : member.items()) {
        if (!only_gives_source(entry, listed)) read_dependency(document, entry, member.items().size() > 1, true, group);
      }
    });
  }
}

void read_poetry_extra(const Document& document, const Value& table, const Strings& names, DependencyFile& extra) {
  const Strings listed = projects_in(extra);
  for (const std::string& name : names) {
    const auto members = table.members();
    const auto member = std::ranges::find(members, python::normalize_name(name),
                                          [](const Value& each) { return python::normalize_name(each.key()); });
    if (member == members.end()) {
      extra.dropped.push_back(name + ": tool.poetry.dependencies has no such package");
      continue;
    }
    for (const Value& entry : member->items()) {
      if (!is_optional(entry) || only_gives_source(entry, listed)) continue;
      read_dependency(document, entry, member->items().size() > 1, true, extra);
    }
  }
}

}  // namespace gpuenv::interop
