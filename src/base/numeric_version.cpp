#include "gpuenv/base/numeric_version.hpp"

#include <algorithm>

#include "gpuenv/base/text.hpp"

namespace gpuenv {

std::optional<NumericVersion> NumericVersion::parse(std::string_view text) {
  NumericVersion version;
  version.text_ = trim(text);
  for (const std::string& part : split(version.text_, '.')) {
    const auto number = parse_unsigned(part);
    if (!number) return std::nullopt;
    version.parts_.push_back(*number);
  }
  return version;
}

NumericVersion NumericVersion::of(std::uint64_t major, std::uint64_t minor) {
  NumericVersion version;
  version.parts_ = {major, minor};
  version.text_ = std::to_string(major) + "." + std::to_string(minor);
  return version;
}

bool NumericVersion::is_in(const NumericVersion& series) const {
  for (std::size_t i = 0; i < series.size(); ++i) {
    if (part(i) != series.part(i)) return false;
  }
  return true;
}

std::weak_ordering NumericVersion::operator<=>(const NumericVersion& other) const {
  for (std::size_t i = 0; i < std::max(size(), other.size()); ++i) {
    if (part(i) != other.part(i)) return part(i) <=> other.part(i);
  }
  return std::weak_ordering::equivalent;
}

}  // namespace gpuenv
