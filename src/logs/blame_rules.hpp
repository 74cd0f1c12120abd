// Matches an exception against the rules of recipes/internal/tracebacks.yaml, whose comments explain the fields.
#pragma once

#include <optional>

#include "gpuenv/base/value.hpp"
#include "gpuenv/logs/culprit.hpp"

namespace gpuenv::logs {

enum class Blames {
  package,
  module,
  missing_module,
  missing_package,
  library,
  callee,
  newer_python,
  gpu,
  display,
  network,
  nothing,
};

/// A rule that has matched, with its captures filled in.
struct RuleMatch {
  Blames blames = Blames::nothing;
  Culprit culprit;
  std::string module;
  std::string library;
};

/// Finds the first rule for a line of an exception. `code` is the source line that raised it.
std::optional<RuleMatch> match_raised(std::string_view line, std::string_view code);
/// Finds the first rule for a line that an import has printed.
std::optional<RuleMatch> match_printed(std::string_view line);

}  // namespace gpuenv::logs
