// conda's versions (CEP 33). Their order is not that of PEP 440. For example, 1.0.1a < 1.0.1 < 1.0.1post.
#pragma once

#include <compare>
#include <cstdint>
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
  /// Tells whether the version matches `prefix.*`. For example, 1.8.2 starts with 1.8, but 1.80 does not.
  [[nodiscard]] bool starts_with(const Version& prefix) const;
  /// Tells whether the versions that start with this one follow each other in the order. That is not so for 1.0d, with
  /// which both 1.0dev and 1.0d1 start although 1.0a lies between them.
  [[nodiscard]] bool is_range_as_prefix() const;

  std::weak_ordering operator<=>(const Version& other) const;
  bool operator==(const Version& other) const { return std::is_eq(*this <=> other); }

  /// A run of digits or of letters. The kinds are listed in their sort order.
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
  Segments release_;  // The first segment is the epoch.
  Segments local_;
};

}  // namespace gpuenv::conda
