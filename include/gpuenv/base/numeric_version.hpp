#pragma once

#include <compare>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace gpuenv {

/// A version that consists of numbers alone, such as that of a driver, of glibc or of a CUDA release. Missing parts
/// compare as zero, and the original spelling is kept, as in "470.57.02".
class NumericVersion {
 public:
  NumericVersion() = default;
  static std::optional<NumericVersion> parse(std::string_view text);
  static NumericVersion of(std::uint64_t major, std::uint64_t minor);

  [[nodiscard]] std::uint64_t part(std::size_t index) const { return index < parts_.size() ? parts_[index] : 0; }
  [[nodiscard]] std::size_t size() const { return parts_.size(); }
  /// Tells whether this version begins with all the parts of `series`. For example, 11.2.2 is in 11.2.
  [[nodiscard]] bool is_in(const NumericVersion& series) const;
  [[nodiscard]] const std::string& str() const { return text_; }

  std::weak_ordering operator<=>(const NumericVersion& other) const;
  bool operator==(const NumericVersion& other) const { return std::is_eq(*this <=> other); }

 private:
  std::vector<std::uint64_t> parts_;
  std::string text_;
};

}  // namespace gpuenv
