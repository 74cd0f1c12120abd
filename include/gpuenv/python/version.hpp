// Versions and specifiers of PEP 440.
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
    char phase = 'a';  // 'a', 'b' or 'r'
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

  /// The normal form.
  [[nodiscard]] std::string str() const;
  [[nodiscard]] std::uint64_t part(std::size_t index) const { return index < release.size() ? release[index] : 0; }
  [[nodiscard]] bool is_prerelease() const { return pre || dev; }
  /// Whether the release numbers begin with those of `series`.
  [[nodiscard]] bool is_in(const NumericVersion& series) const;

  std::weak_ordering operator<=>(const Version& other) const;
  /// The order of the two without their local labels.
  [[nodiscard]] std::weak_ordering compare_public(const Version& other) const;
  bool operator==(const Version& other) const { return std::is_eq(*this <=> other); }
};

/// One comparison, such as `~=2.5` or `!=3.0.*`.
struct Specifier {
  enum class Op { compatible, equal, not_equal, less_equal, greater_equal, less, greater, identical };

  Op op = Op::equal;
  std::string text;  // what follows the operator, as written
  Version version;   // unused by `===`
  bool wildcard = false;

  static std::optional<Specifier> parse(std::string_view text);
  [[nodiscard]] bool contains(const Version& candidate) const;
  /// For what may not be a version: only `===` can match that.
  [[nodiscard]] bool contains(std::string_view candidate) const;
  [[nodiscard]] std::string str() const;
  bool operator==(const Specifier& other) const;
};

/// Comparisons that must all hold. Pre-releases are contained like any version; ranking them last is
/// the resolver's business.
struct SpecifierSet {
  std::vector<Specifier> clauses;

  static std::optional<SpecifierSet> parse(std::string_view text);
  /// Also takes what old metadata holds: `>=1.9.*`, `!=3.0*`, `>=7.2<8`, stray quotes and commas.
  static std::optional<SpecifierSet> repair(std::string_view text);

  [[nodiscard]] bool contains(const Version& version) const;
  /// Returns the set that has the clauses of both.
  SpecifierSet operator&(const SpecifierSet& other) const;
  /// Whether any version at all, published or not, is contained.
  [[nodiscard]] bool is_satisfiable() const;
  /// Whether some version that begins with `series` is.
  [[nodiscard]] bool overlaps(const NumericVersion& series) const;
  /// Whether a clause is `==` without a wildcard, or `===`.
  [[nodiscard]] bool is_exact_pin() const;
  [[nodiscard]] std::string str() const;
};

/// A version or range as people write it in a manifest or recipe: PEP 440, or a bare version, which is a
/// prefix (`2.5` is `==2.5.*`; so are `v2.5` and `2.5.x`).
struct Range {
  SpecifierSet specifiers;
  std::string text;  // for messages

  static std::optional<Range> parse(std::string_view text);
  [[nodiscard]] bool contains(const Version& version) const { return specifiers.contains(version); }
  [[nodiscard]] bool overlaps(const NumericVersion& series) const { return specifiers.overlaps(series); }
};

}  // namespace gpuenv::python
