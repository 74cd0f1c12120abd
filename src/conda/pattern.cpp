#include "pattern.hpp"

#include <re2/re2.h>

#include <memory>

#include "gpuenv/base/text.hpp"

namespace gpuenv::conda {
namespace {

/// Patterns come from channels, so the memory that each of them may take is bounded.
constexpr int most_bytes = 1 << 18;

}  // namespace

std::function<bool(const std::string&)> compile_pattern(std::string_view pattern) {
  if (!pattern.starts_with('^')) {
    return [glob = std::string(pattern)](const std::string& text) { return glob_matches(glob, text); };
  }
  if (!pattern.ends_with('$')) return {};
  RE2::Options options(RE2::Latin1);
  options.set_log_errors(false);
  options.set_max_mem(most_bytes);
  auto regex = std::make_shared<const RE2>(std::string(pattern), options);
  if (!regex->ok()) return {};
  return [regex = std::move(regex)](const std::string& text) { return RE2::FullMatch(text, *regex); };
}

}  // namespace gpuenv::conda
