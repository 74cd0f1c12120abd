// conda's versions and version specs (CEP 33 and 29). They are not PEP 440: 1.0.1a < 1.0.1 < 1.0.1post.
#pragma once

#include <compare>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace gpuenv::conda {

class Version {
 public:
  Version() = default;
  static std::optional<Version> parse(std::string_view text);

  [[nodiscard]] const std::string& str() const { return text_; }
  /// What `prefix.*` means: 1.8.2 starts with 1.8, and 1.80 does not.
  [[nodiscard]] bool starts_with(const Version& prefix) const;

  std::weak_ordering operator<=>(const Version& other) const;
  bool operator==(const Version& other) const { return std::is_eq(*this <=> other); }

  /// A run of digits or of letters. The members' order is the sort order.
  struct Atom {
    enum class Kind { star, dev, word, number, post };
    Kind kind = Kind::number;
    std::uint64_t number = 0;
    std::string word;

    [[nodiscard]] std::strong_ordering compare(const Atom& other) const;
  };
  using Segments = std::vector<std::vector<Atom>>;

 private:
  std::string text_;
  Segments release_;  // the epoch comes first
  Segments local_;
};

/// `>=1.8,<2|1.7.*`. The comma binds tighter than the bar.
class VersionSpec {
 public:
  static std::optional<VersionSpec> parse(std::string_view text);

  [[nodiscard]] bool matches(const Version& version) const { return test_(version); }
  [[nodiscard]] const std::string& str() const { return text_; }

 private:
  std::string text_;
  std::function<bool(const Version&)> test_;
};

}  // namespace gpuenv::conda
