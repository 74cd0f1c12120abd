#include "gpuenv/conda/version_spec.hpp"

#include <algorithm>

#include "gpuenv/base/text.hpp"
#include "pattern.hpp"

namespace gpuenv::conda {
namespace {

/// The parser returns an empty test for malformed text.
using Test = std::function<bool(const Version&)>;
using Boundaries = VersionSpec::Boundaries;

constexpr int max_nesting = 32;

Test pattern_test(std::string_view text, Boundaries& boundaries) {
  boundaries.has_pattern = true;
  auto matches = compile_pattern(text);
  if (!matches) return {};
  return [matches](const Version& version) { return matches(version.str()); };
}

Test comparison_test(const std::string& op, const Version& bound, bool starred, Boundaries& boundaries) {
  (starred || op == "=" ? boundaries.prefixes : boundaries.versions).push_back(bound);
  if (op == "=" || (starred && (op.empty() || op == "=="))) {
    return [bound](const Version& v) { return v.starts_with(bound); };
  }
  if (op == "!=" && starred) return [bound](const Version& v) { return !v.starts_with(bound); };
  if (op.empty() || op == "==") return [bound](const Version& v) { return v == bound; };
  if (op == "!=") return [bound](const Version& v) { return v != bound; };
  if (starred) boundaries.versions.push_back(bound);  // The other operators ignore a star.
  if (op == "<") return [bound](const Version& v) { return v < bound; };
  if (op == "<=") return [bound](const Version& v) { return v <= bound; };
  if (op == ">") return [bound](const Version& v) { return v > bound; };
  if (op == ">=") return [bound](const Version& v) { return v >= bound; };
  const auto series = Version::parse(bound.str().substr(0, bound.str().rfind('.')));
  if (op != "~=" || starred || !series) return {};
  boundaries.prefixes.push_back(*series);
  return [bound, series = *series](const Version& v) { return v >= bound && v.starts_with(series); };
}

Test clause_test(std::string_view text, Boundaries& boundaries) {
  if (text.starts_with('^')) return pattern_test(text, boundaries);
  const std::string op(text.substr(0, text.find_first_not_of("=<>!~")));
  std::string_view version = text.substr(op.size());
  const bool fuzzy = op.empty() || op == "=" || op == "==" || op == "!=";
  bool starred = false;
  while (version.ends_with(".*") || (fuzzy && version.ends_with('*'))) {
    version.remove_suffix(version.ends_with(".*") ? 2 : 1);
    starred = true;
  }
  if (starred && version.empty() && op != "!=") return [](const Version&) { return true; };
  if (op.empty() && contains(version, "*")) return pattern_test(text, boundaries);
  const auto bound = Version::parse(version);
  return bound ? comparison_test(op, *bound, starred, boundaries) : Test{};
}

class Parser {
 public:
  Parser(std::string_view text, Boundaries& boundaries) : rest_(text), boundaries_(boundaries) {}

  Test whole() {
    Test test = sequence('|', 0);
    return rest_.empty() ? test : Test{};
  }

 private:
  /// Parses a list of alternatives when `separator` is the bar, and a list of conditions when it is the comma.
  Test sequence(char separator, int depth) {
    std::vector<Test> tests;
    do {
      tests.push_back(separator == '|' ? sequence(',', depth) : operand(depth));
      if (!tests.back()) return {};
    } while (accept(separator));
    if (tests.size() == 1) return tests.front();
    return [tests, any = separator == '|'](const Version& version) {
      return std::any_of(tests.begin(), tests.end(), [&](const Test& test) { return test(version) == any; }) == any;
    };
  }

  Test operand(int depth) {
    if (accept('(')) {
      Test inner = depth < max_nesting ? sequence('|', depth + 1) : Test{};
      return accept(')') ? inner : Test{};
    }
    const bool is_regex = rest_.starts_with('^') && contains(rest_, "$");
    const std::string_view clause = rest_.substr(0, is_regex ? rest_.find('$') + 1 : rest_.find_first_of("|,()"));
    rest_.remove_prefix(clause.size());
    return clause_test(clause, boundaries_);
  }

  bool accept(char c) {
    if (!rest_.starts_with(c)) return false;
    rest_.remove_prefix(1);
    return true;
  }

  std::string_view rest_;
  Boundaries& boundaries_;
};

}  // namespace

std::optional<VersionSpec> VersionSpec::parse(std::string_view text) {
  VersionSpec spec;
  spec.text_ = join(words(text), "");
  if (std::any_of(spec.text_.begin(), spec.text_.end(), [](char c) { return c < ' ' || c > '~'; })) return std::nullopt;
  spec.test_ = Parser(spec.text_, spec.boundaries_).whole();
  if (!spec.test_) return std::nullopt;
  return spec;
}

bool VersionSpec::is_uniform(const Version& a, const Version& b) const {
  const auto is_on_one_side = [&](const Version& bound) { return (a <=> bound) == (b <=> bound); };
  const auto is_inside_or_beside = [&](const Version& prefix) {
    const bool is_inside = a.starts_with(prefix);
    return prefix.is_range_as_prefix() && is_inside == b.starts_with(prefix) && (is_inside || is_on_one_side(prefix));
  };
  return !boundaries_.has_pattern && std::ranges::all_of(boundaries_.versions, is_on_one_side) &&
         std::ranges::all_of(boundaries_.prefixes, is_inside_or_beside);
}

}  // namespace gpuenv::conda
