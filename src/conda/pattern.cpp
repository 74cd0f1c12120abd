#include "pattern.hpp"

#include <regex>

#include "gpuenv/base/text.hpp"

namespace gpuenv::conda {
namespace {

/// Patterns come from indexes, so matching must not backtrack.
constexpr auto syntax = std::regex::ECMAScript | std::regex_constants::__polynomial;

/// Short, and with no back-reference and at most one small counted repeat: std::regex lets their numbers overflow.
bool is_modest(std::string_view pattern) {
  constexpr std::size_t longest = 256;
  for (std::size_t i = 0; i + 1 < pattern.size(); ++i) {
    if (pattern[i] == '\\' && is_digit(pattern[++i])) return false;
  }
  const std::string_view repeats = cut(pattern, "{").second;
  return pattern.size() <= longest && !contains(repeats, "{") && cut(repeats, "}").first.size() <= 5;
}

}  // namespace

std::function<bool(const std::string&)> compile_pattern(std::string_view pattern) {
  if (!pattern.starts_with('^')) {
    return [glob = std::string(pattern)](const std::string& text) { return glob_matches(glob, text); };
  }
  if (!pattern.ends_with('$') || !is_modest(pattern)) return {};
  try {
    return [regex = std::regex(pattern.begin(), pattern.end(), syntax)](const std::string& text) {
      return std::regex_match(text, regex);
    };
  } catch (const std::regex_error&) {
    return {};
  }
}

}  // namespace gpuenv::conda
