#include "gpuenv/python/requirement.hpp"

#include <algorithm>
#include <set>

#include "scanner.hpp"

namespace gpuenv::python {
namespace {

using SpecifierParser = std::optional<SpecifierSet> (*)(std::string_view);

/// Returns an empty string when no valid name stands at the scanner's position.
std::string take_name(Scanner& scanner) {
  const std::string_view name =
      scanner.skip_blanks().take_while([](char c) { return is_alnum(c) || is_name_separator(c); });
  return !name.empty() && is_alnum(name.front()) && is_alnum(name.back()) ? std::string(name) : "";
}

bool take_extras(Scanner& scanner, Strings& extras) {
  if (!scanner.skip_blanks().accept("[") || scanner.skip_blanks().accept("]")) return true;
  do {
    extras.push_back(take_name(scanner));
    if (extras.back().empty()) return false;
  } while (scanner.skip_blanks().accept(","));
  return scanner.accept("]");
}

std::optional<Requirement> parse_with(std::string_view text, SpecifierParser parse_specifiers) {
  Scanner scanner(trim(text));
  Requirement requirement{.name = take_name(scanner)};
  if (requirement.name.empty() || !take_extras(scanner, requirement.extras)) return std::nullopt;

  if (scanner.skip_blanks().accept("@")) {
    requirement.url = scanner.skip_blanks().take_while([](char c) { return !is_space(c); });
    if (requirement.url.empty()) return std::nullopt;
  } else {
    std::string_view range = trim(scanner.take_while([](char c) { return c != ';'; }));
    if (range.starts_with('(') && range.ends_with(')')) range = range.substr(1, range.size() - 2);
    auto specifiers = parse_specifiers(range);
    if (!specifiers) return std::nullopt;
    requirement.specifiers = std::move(*specifiers);
  }

  if (scanner.skip_blanks().done()) return requirement;
  if (scanner.accept(";")) requirement.marker = Marker::parse(scanner.rest());
  if (!requirement.marker) return std::nullopt;
  return requirement;
}

std::set<std::string> normalized(const Strings& names) {
  std::set<std::string> result;
  for (const std::string& name : names) result.insert(normalize_name(name));
  return result;
}

}  // namespace

std::optional<Requirement> Requirement::parse(std::string_view text) {
  return parse_with(text, SpecifierSet::parse);
}

std::optional<Requirement> Requirement::repair(std::string_view text) {
  return parse_with(text, SpecifierSet::repair);
}

std::string Requirement::brief() const {
  return name + (extras.empty() ? "" : "[" + join(extras, ",") + "]") + (url.empty() ? specifiers.str() : " @ " + url);
}

std::string Requirement::str() const {
  return marker ? brief() + (url.empty() ? "; " : " ; ") + marker->str() : brief();
}

bool Requirement::operator==(const Requirement& other) const {
  const auto& mine = specifiers.clauses;
  const auto& theirs = other.specifiers.clauses;
  return project() == other.project() && normalized(extras) == normalized(other.extras) && url == other.url &&
         std::is_permutation(mine.begin(), mine.end(), theirs.begin(), theirs.end()) &&
         (marker ? marker->str() : "") == (other.marker ? other.marker->str() : "");
}

}  // namespace gpuenv::python
