#include "import/poetry.hpp"

#include <fmt/core.h>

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

void read_dependency(const Document& document, const Value& entry, bool is_one_of_several, DependencyFile& declared) {
  const bool is_current = declared.edition == Edition::current;
  const python::Requirement requirement =
      requirement_of(entry, one_range(entry, declared), is_current ? poetry_markers(entry) : Strings());
  if (is_current && entry.is_map() && is_set(entry["optional"])) {
    declared.optional.push_back(requirement.str());
    declared.dropped.push_back(requirement.brief() + ": it is optional");
    return;
  }
  if (is_one_of_several && pythons_where(requirement.marker, pythons_in("")).empty()) {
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
  Strings listed;
  for (const Value& entry : declared.pip) {
    if (const auto requirement = python::Requirement::parse(entry.text())) listed.push_back(requirement->project());
  }
  for (const Value& member : table.members()) {
    if (member.key() == "python") {
      require_python(document.at(member, one_range(member, declared)), declared);
      continue;
    }
    for (const Value& entry : member.items()) {
      // Poetry 2 has the version under [project], and says here only where the package comes from.
      if (entry.is_map() && !entry["version"].present() && contains(listed, python::normalize_name(member.key()))) {
        continue;
      }
      read_dependency(document, entry, member.items().size() > 1, declared);
    }
  }
}

}  // namespace gpuenv::interop
