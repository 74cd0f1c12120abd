#include "stated_requirement.hpp"

#include <algorithm>

#include "gpuenv/python/name.hpp"
#include "gpuenv/python/specifier.hpp"
#include "gpuenv/recipe/modules.hpp"

namespace gpuenv::logs {
namespace {

using Op = python::Specifier::Op;

struct Mention {
  std::string package;
  python::SpecifierSet specifiers;
};

/// Lists the places where a package's name is followed by a specifier.
std::vector<Mention> mentions_in(std::string_view message, const Installed& installed) {
  std::string text(message);
  std::replace_if(
      text.begin(), text.end(),
      [](char c) {
        return contains("`'\"()", {&c, 1});
      },
      ' ');
  text = replace_all(join(words(text), " "), " version ", " ");
  for (const char* op : {"<", ">", "=", "!"}) {
    text = replace_all(replace_all(text, std::string(" ") + op, op), std::string(op) + " ", op);
  }
  std::vector<Mention> mentions;
  for (const std::string& word : words(text)) {
    const std::size_t at = word.find_first_of("<>=!~");
    if (at == std::string::npos) continue;
    const auto specifiers = python::SpecifierSet::parse(word.substr(at, word.find_last_not_of(".,;:") + 1 - at));
    const std::string package = package_named(word.substr(0, at), installed);
    if (specifiers && !specifiers->clauses.empty() && !package.empty()) mentions.push_back({package, *specifiers});
  }
  return mentions;
}

/// Tells on which side of the specifiers the installed version lies, which they alone show if they have only one side.
Age age_against(const python::SpecifierSet& specifiers, const std::optional<python::Version>& found) {
  bool too_old = false;
  bool too_new = false;
  for (const python::Specifier& clause : specifiers.clauses) {
    if (clause.op == Op::not_equal || (found && clause.contains(*found))) continue;
    const bool is_lower = clause.op == Op::greater || clause.op == Op::greater_equal;
    const bool is_upper = clause.op == Op::less || clause.op == Op::less_equal;
    too_old = too_old || (found ? !is_upper && (is_lower || *found < clause.version) : !is_upper);
    too_new = too_new || (found ? !is_lower && (is_upper || !(*found < clause.version)) : !is_lower);
  }
  if (too_old == too_new) return Age::unknown;
  return too_old ? Age::too_old : Age::too_new;
}

}  // namespace

std::string package_named(std::string_view word, const Installed& installed) {
  std::string name = python::normalize_name(word);
  if (name == "python") return name;
  // Prose calls torch "PyTorch".
  for (const std::string& module :
       {std::string(word), replace_all(name, "-", "_"), replace_all(name, "pytorch", "torch")}) {
    if (const InstalledPackage* package = installed.find(python::normalize_name(module))) return package->name;
    const std::string project = recipe::package_of_module(module);
    if (project.empty()) continue;
    const std::string owner = installed.owner_of_module(module);
    return owner.empty() ? project : owner;
  }
  return {};
}

std::optional<Culprit> stated_requirement(std::string_view message, const Installed& installed) {
  const std::string lowered = lower(message);
  if (std::ranges::none_of(Strings{"requir", "need", "install", "upgrade"},
                           [&](const std::string& word) { return contains(lowered, word); })) {
    return std::nullopt;
  }
  const std::vector<Mention> mentions = mentions_in(message, installed);
  for (const Mention& mention : mentions) {
    const InstalledPackage* package = installed.find(mention.package);
    auto found = python::Version::parse(mention.package == "python" ? installed.python
                                        : package != nullptr        ? package->version
                                                                    : "");
    for (const Mention& other : mentions) {
      if (found || &other == &mention || other.package != mention.package || !other.specifiers.is_exact_pin()) continue;
      found = other.specifiers.clauses.front().version;
    }
    if (found && mention.specifiers.contains(*found)) continue;
    return Culprit{mention.package, age_against(mention.specifiers, found), mention.specifiers.str()};
  }
  return std::nullopt;
}

}  // namespace gpuenv::logs
