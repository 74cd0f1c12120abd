// The version specifiers of PEP 440.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "gpuenv/python/version.hpp"

namespace gpuenv::python {

/// One comparison, such as `~=2.5` or `!=3.0.*`.
struct Specifier {
  enum class Op { compatible, equal, not_equal, less_equal, greater_equal, less, greater, identical };

  Op op = Op::equal;
  std::string text;  // This is the text after the operator, as it was written.
  Version version;   // The operator `===` does not use this.
  bool wildcard = false;

  static std::optional<Specifier> parse(std::string_view text);
  [[nodiscard]] bool contains(const Version& candidate) const;
  /// Does the same for text that may not be a valid version, which only `===` can match.
  [[nodiscard]] bool contains(std::string_view candidate) const;
  [[nodiscard]] std::string str() const;
  bool operator==(const Specifier& other) const;
};

/// A set of comparisons that must all hold. It contains pre-releases like any other version, and leaves it to the
/// resolver to rank them last.
struct SpecifierSet {
  std::vector<Specifier> clauses;

  static std::optional<SpecifierSet> parse(std::string_view text);
  /// Does the same as `parse`, but also accepts the mistakes in old metadata, such as `>=1.9.*`, `!=3.0*`, `>=7.2<8`,
  /// and stray quotes and commas.
  static std::optional<SpecifierSet> repair(std::string_view text);

  [[nodiscard]] bool contains(const Version& version) const;
  /// If this is true, `contains` has one answer for the two versions and for all between them. That lets a sorted list
  /// be searched by bisection.
  [[nodiscard]] bool is_uniform(const Version& a, const Version& b) const;
  /// Returns the set that has the clauses of both.
  SpecifierSet operator&(const SpecifierSet& other) const;
  /// Tells whether the set contains any version at all, whether or not that was published.
  [[nodiscard]] bool is_satisfiable() const;
  /// Tells whether the set contains some version that begins with `series`.
  [[nodiscard]] bool overlaps(const NumericVersion& series) const;
  /// Tells whether a clause is `==` without a wildcard, or is `===`.
  [[nodiscard]] bool is_exact_pin() const;
  [[nodiscard]] std::string str() const;
};

/// A version or a range as people write it in a manifest or a recipe. It is either a specifier of PEP 440 or a bare
/// version, which counts as a prefix. So `2.5`, `v2.5` and `2.5.x` all mean `==2.5.*`.
struct Range {
  SpecifierSet specifiers;
  std::string text;  // Messages show this text.

  static std::optional<Range> parse(std::string_view text);
  [[nodiscard]] bool contains(const Version& version) const { return specifiers.contains(version); }
  [[nodiscard]] bool overlaps(const NumericVersion& series) const { return specifiers.overlaps(series); }
};

}  // namespace gpuenv::python
