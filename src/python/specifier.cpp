#include "gpuenv/python/specifier.hpp"

#include <algorithm>
#include <array>

#include "scanner.hpp"

namespace gpuenv::python {
namespace {

using Op = Specifier::Op;

/// These are in the order of `Op`.
constexpr std::array<std::string_view, 8> operator_names{"~=", "==", "!=", "<=", ">=", "<", ">", "==="};

bool is_operator_character(char c) {
  return std::string_view("~=!<>").find(c) != std::string_view::npos;
}

/// Compares only the epochs and the first `count` release numbers.
std::strong_ordering compare_release(const Version& candidate, const Version& bound, std::size_t count) {
  std::strong_ordering order = candidate.epoch <=> bound.epoch;
  for (std::size_t i = 0; i < count && std::is_eq(order); ++i) order = candidate.part(i) <=> bound.part(i);
  return order;
}

bool shares_release(const Version& candidate, const Version& prefix, std::size_t count) {
  return std::is_eq(compare_release(candidate, prefix, count));
}

bool is_equal(const Specifier& specifier, const Version& candidate) {
  const Version& bound = specifier.version;
  if (specifier.wildcard) return shares_release(candidate, bound, bound.release.size());
  return bound.local.empty() ? std::is_eq(candidate.compare_public(bound)) : candidate == bound;
}

/// Implements `<`. By PEP 440, `<2.0` excludes the pre-releases of 2.0 itself.
bool is_less(const Version& candidate, const Version& bound) {
  if (!std::is_lt(candidate.compare_public(bound))) return false;
  if (bound.is_prerelease() || !candidate.is_prerelease()) return true;
  Version earliest = bound;
  earliest.dev = 0;
  return std::is_lt(candidate.compare_public(earliest));
}

/// Implements `>`. By PEP 440, `>1.0` excludes the post-releases and local builds of 1.0 itself.
bool is_greater(const Version& candidate, const Version& bound) {
  if (!std::is_gt(candidate.compare_public(bound))) return false;
  const bool same_base = shares_release(candidate, bound, std::max(candidate.release.size(), bound.release.size())) &&
                         candidate.pre == bound.pre;
  return !same_base || !candidate.post || bound.post || bound.dev;
}

/// The irregular rules of PEP 440 apply only among the versions that have the release numbers of the bound. For any
/// other version, the answer follows from the side of the bound and of its prefix on which the version lies.
bool is_uniform_for(const Specifier& clause, const Version& a, const Version& b) {
  if (clause.op == Op::identical) {
    const auto version = Version::parse(clause.text);
    return !version || is_uniform_for({.version = *version}, a, b);
  }
  const std::size_t length = clause.version.release.size();
  const auto are_on_one_side = [&](std::size_t count) {
    return compare_release(a, clause.version, count) == compare_release(b, clause.version, count);
  };
  if (clause.wildcard) return are_on_one_side(length);
  const std::size_t all = std::max({length, a.release.size(), b.release.size()});
  return are_on_one_side(all) && !shares_release(a, clause.version, all) &&
         (clause.op != Op::compatible || are_on_one_side(length - 1));
}

/// Lists a bound and the versions that come just after it in each of a version's fields. If any version satisfies a set
/// of clauses, then so does a neighbour of one of its bounds, so only those few need to be tried. For example, the
/// neighbour 1.0.0.[...].1 of 1.0 shows that `>1.0,<1.0.1` can be satisfied.
std::vector<Version> neighbours_of(const Version& bound) {
  std::vector<Version> versions{bound};
  const auto add = [&](Version version, std::optional<std::uint64_t> post, std::optional<std::uint64_t> dev) {
    version.post = post;
    version.dev = dev;
    version.local.clear();
    versions.push_back(std::move(version));
  };
  versions.push_back(bound);
  versions.back().local.emplace_back("unnamed");
  add(bound, bound.post, bound.dev ? *bound.dev + 1 : 0);
  add(bound, bound.post ? *bound.post + 1 : 0, 0);
  Version next = bound;
  if (next.pre) {
    ++next.pre->number;
    add(next, std::nullopt, 0);
  }
  next.pre.reset();
  ++next.release.back();
  add(next, std::nullopt, 0);
  --next.release.back();
  constexpr std::size_t deeper_than_any_bound = 16;
  next.release.resize(next.release.size() + deeper_than_any_bound);
  next.release.back() = 1;
  add(next, std::nullopt, std::nullopt);
  return versions;
}

std::string repair_clause(std::string_view op, std::string version) {
  if (op.empty() || op == "=") op = "==";
  if (op == "=>") op = ">=";
  if (op == "=<") op = "<=";
  const bool starred = version.ends_with('*');
  while (version.ends_with('*') || version.ends_with('.')) version.pop_back();
  if (op == "==" || op == "!=") return std::string(op) + version + (starred ? ".*" : "");
  if (op == "~=" && starred) return "==" + version + ".*";
  if (op == "~=" && !gpuenv::contains(version, ".")) op = ">=";
  return std::string(op).append(op == "===" ? version : cut(version, "+").first);
}

}  // namespace

std::optional<Specifier> Specifier::parse(std::string_view text) {
  Scanner scanner(trim(text));
  const auto* name = std::find(operator_names.begin(), operator_names.end(), scanner.take_while(is_operator_character));
  if (name == operator_names.end()) return std::nullopt;
  Specifier specifier{.op = static_cast<Op>(name - operator_names.begin()), .text = std::string(trim(scanner.rest()))};
  if (specifier.text.empty() || specifier.text.find_first_of(" \t\n;)") != std::string::npos) return std::nullopt;
  if (is_operator_character(specifier.text.front())) return std::nullopt;
  if (specifier.op == Op::identical) return specifier;

  specifier.wildcard = specifier.text.ends_with(".*");
  const auto version = Version::parse(specifier.text.substr(0, specifier.text.size() - (specifier.wildcard ? 2 : 0)));
  if (!version) return std::nullopt;
  const bool equality = specifier.op == Op::equal || specifier.op == Op::not_equal;
  if (!equality && (specifier.wildcard || !version->local.empty())) return std::nullopt;
  if (specifier.wildcard && (version->is_prerelease() || version->post || !version->local.empty())) return std::nullopt;
  if (specifier.op == Op::compatible && version->release.size() < 2) return std::nullopt;
  specifier.version = *version;
  return specifier;
}

bool Specifier::contains(const Version& candidate) const {
  switch (op) {
    case Op::compatible:
      return std::is_gteq(candidate.compare_public(version)) &&
             shares_release(candidate, version, version.release.size() - 1);
    case Op::equal:
      return is_equal(*this, candidate);
    case Op::not_equal:
      return !is_equal(*this, candidate);
    case Op::less_equal:
      return std::is_lteq(candidate.compare_public(version));
    case Op::greater_equal:
      return std::is_gteq(candidate.compare_public(version));
    case Op::less:
      return is_less(candidate, version);
    case Op::greater:
      return is_greater(candidate, version);
    case Op::identical:
      break;
  }
  return lower(text) == candidate.str();
}

bool Specifier::contains(std::string_view candidate) const {
  if (op == Op::identical) return lower(text) == lower(candidate);
  const auto parsed = Version::parse(candidate);
  return parsed && contains(*parsed);
}

std::string Specifier::str() const {
  return std::string(operator_names.at(static_cast<std::size_t>(op))) + text;
}

bool Specifier::operator==(const Specifier& other) const {
  if (op != other.op || wildcard != other.wildcard) return false;
  if (op == Op::identical) return lower(text) == lower(other.text);
  const bool length_matters = wildcard || op == Op::compatible;
  return version == other.version && (!length_matters || version.release.size() == other.version.release.size());
}

std::optional<SpecifierSet> SpecifierSet::parse(std::string_view text) {
  SpecifierSet set;
  for (const std::string& part : split(text, ',')) {
    if (trim(part).empty()) continue;
    auto clause = Specifier::parse(part);
    if (!clause) return std::nullopt;
    set.clauses.push_back(std::move(*clause));
  }
  return set;
}

std::optional<SpecifierSet> SpecifierSet::repair(std::string_view text) {
  if (auto strict = parse(text)) return strict;
  const std::string bare = replace_all(replace_all(replace_all(text, "\"", ""), "'", ""), ",", " ");
  Scanner scanner(bare);
  Strings repaired;
  while (!scanner.skip_blanks().done()) {
    const std::string_view op = scanner.take_while(is_operator_character);
    const std::string_view version =
        scanner.skip_blanks().take_while([](char c) { return c != ' ' && c != '\t' && !is_operator_character(c); });
    if (version != "*") repaired.push_back(repair_clause(op, std::string(version)));
  }
  return parse(join(repaired, ","));
}

bool SpecifierSet::contains(const Version& version) const {
  return std::all_of(clauses.begin(), clauses.end(), [&](const Specifier& clause) { return clause.contains(version); });
}

bool SpecifierSet::is_uniform(const Version& a, const Version& b) const {
  return std::ranges::all_of(clauses, [&](const Specifier& clause) { return is_uniform_for(clause, a, b); });
}

SpecifierSet SpecifierSet::operator&(const SpecifierSet& other) const {
  SpecifierSet both = *this;
  both.clauses.insert(both.clauses.end(), other.clauses.begin(), other.clauses.end());
  return both;
}

bool SpecifierSet::is_satisfiable() const {
  std::vector<Version> bounds{Version{}};
  for (const Specifier& clause : clauses) {
    bounds.push_back(clause.op == Op::identical ? Version::parse(clause.text).value_or(Version{}) : clause.version);
  }
  return std::any_of(bounds.begin(), bounds.end(), [&](const Version& bound) {
    const std::vector<Version> near = neighbours_of(bound);
    return std::any_of(near.begin(), near.end(), [&](const Version& version) { return contains(version); });
  });
}

bool SpecifierSet::overlaps(const NumericVersion& series) const {
  const Version first = Version::of(series);
  if (contains(first)) return true;
  const auto excludes_series = [&](const Specifier& clause) {
    // `<13` also excludes the pre-releases of 13.0.
    if (clause.op == Op::less && clause.version == first) return true;
    // A bound that lies outside the series gives the same answer for all versions in it, so one of them decides.
    return clause.op != Op::identical && !clause.version.is_in(series) && !clause.contains(first);
  };
  if (std::ranges::any_of(clauses, excludes_series)) return false;
  SpecifierSet both = *this;
  both.clauses.push_back({.op = Op::equal, .version = first, .wildcard = true});
  return both.is_satisfiable();
}

bool SpecifierSet::is_exact_pin() const {
  return std::any_of(clauses.begin(), clauses.end(), [](const Specifier& clause) {
    return clause.op == Op::identical || (clause.op == Op::equal && !clause.wildcard);
  });
}

std::string SpecifierSet::str() const {
  Strings parts;
  for (const Specifier& clause : clauses) parts.push_back(clause.str());
  return join(parts, ",");
}

std::optional<Range> Range::parse(std::string_view text) {
  std::string written = lower(trim(text));
  // This is how conda spells a prefix.
  if (written.starts_with('=') && !written.starts_with("==")) written.erase(0, 1);
  if (written.empty() || written == "*") return Range{};
  if (is_operator_character(written.front())) {
    auto specifiers = SpecifierSet::parse(written);
    if (!specifiers) return std::nullopt;
    return Range{*specifiers, specifiers->str()};
  }
  while (written.ends_with(".x") || written.ends_with(".*")) written.resize(written.size() - 2);
  const auto version = Version::parse(written);
  if (!version) return std::nullopt;
  auto clause = Specifier::parse("==" + version->str() + ".*");
  // A version such as 2.6.0rc1 cannot be a prefix.
  if (!clause) clause = Specifier::parse("==" + version->str());
  return Range{{{clause.value()}}, version->str()};
}

}  // namespace gpuenv::python
