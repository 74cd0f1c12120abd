#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "gpuenv/conda/version.hpp"

namespace gpuenv::conda {

/// A condition on conda versions (CEP 29), such as `>=1.8,<2|1.7.*`. The comma means "and", and binds tighter than the
/// bar.
class VersionSpec {
 public:
  static std::optional<VersionSpec> parse(std::string_view text);

  [[nodiscard]] bool matches(const Version& version) const { return test_(version); }
  /// If this is true, `matches` has one answer for the two versions and for all between them. That lets a sorted list
  /// be searched by bisection.
  [[nodiscard]] bool is_uniform(const Version& a, const Version& b) const;
  [[nodiscard]] const std::string& str() const { return text_; }

  /// The answer can change only at these versions, and at both ends of the versions that start with these prefixes.
  struct Boundaries {
    std::vector<Version> versions;
    std::vector<Version> prefixes;
    bool has_pattern = false;  // A pattern is matched against the text, so its answer can change anywhere.
  };

 private:
  std::string text_;
  std::function<bool(const Version&)> test_;
  Boundaries boundaries_;
};

}  // namespace gpuenv::conda
