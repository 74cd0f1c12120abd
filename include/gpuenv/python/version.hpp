// The versions of PEP 440.
#pragma once

#include <compare>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "gpuenv/base/numeric_version.hpp"
#include "gpuenv/base/text.hpp"

namespace gpuenv::python {

struct Version {
  struct Pre {
    char phase = 'a';  // The phase is 'a' for alpha, 'b' for beta or 'r' for a release candidate.
    std::uint64_t number = 0;
    bool operator==(const Pre&) const = default;
  };

  std::uint64_t epoch = 0;
  std::vector<std::uint64_t> release{0};
  std::optional<Pre> pre;
  std::optional<std::uint64_t> post;
  std::optional<std::uint64_t> dev;
  Strings local;

  static std::optional<Version> parse(std::string_view text);
  static Version of(const NumericVersion& numbers);

  /// Returns the normalised spelling.
  [[nodiscard]] std::string str() const;
  [[nodiscard]] std::uint64_t part(std::size_t index) const { return index < release.size() ? release[index] : 0; }
  [[nodiscard]] bool is_prerelease() const { return pre || dev; }
  /// Tells whether the release numbers begin with those of `series`.
  [[nodiscard]] bool is_in(const NumericVersion& series) const;

  std::weak_ordering operator<=>(const Version& other) const;
  /// Compares the two versions without their local labels, such as "+cu118".
  [[nodiscard]] std::weak_ordering compare_public(const Version& other) const;
  bool operator==(const Version& other) const { return std::is_eq(*this <=> other); }
};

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
