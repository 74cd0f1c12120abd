// Known lines of error logs, and what they mean. docs/diagnosis.md describes the files.
#pragma once

#include <map>
#include <vector>

#include "gpuenv/base/value.hpp"

namespace gpuenv::recipe {

struct Message {
  /// How surely its cause is the one to act on, from most to least.
  enum class Rank { root, likely, symptom, harmless };

  Strings patterns;
  TextMap set;                            // variables, beside those that a pattern captures
  std::map<std::string, Strings> where;   // each of these variables must match one of its globs
  std::map<std::string, Strings> unless;  // and none of these may
  std::string cause;                      // empty for a fact, which only gives variables to the whole log
  Rank rank = Rank::likely;
  Strings means;  // sentences; one with an unknown {variable} is left out
  Strings fix;
  Location location;
};

/// Reads a document of kind `messages`.
std::vector<Message> read_messages(const Value& document);

}  // namespace gpuenv::recipe
