#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "gpuenv/conda/version.hpp"

namespace gpuenv::conda {

/// A condition on conda versions (CEP 29), such as `>=1.8,<2|1.7.*`. The comma means "and", and binds tighter than the
/// bar.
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
