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

}  // namespace gpuenv::python
