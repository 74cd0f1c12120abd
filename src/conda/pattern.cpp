#include "pattern.hpp"

#include <regex>

#include "gpuenv/base/text.hpp"

namespace gpuenv::conda {

std::function<bool(const std::string&)> compile_pattern(std::string_view pattern) {
  if (!pattern.starts_with('^')) {
    return [glob = std::string(pattern)](const std::string& text) { return glob_matches(glob, text); };
  }
  if (!pattern.ends_with('$')) return {};
  try {
    return [regex = std::regex(pattern.begin(), pattern.end())](const std::string& text) {
      return std::regex_match(text, regex);
    };
  } catch (const std::regex_error&) {
    return {};
  }
}

}  // namespace gpuenv::conda
