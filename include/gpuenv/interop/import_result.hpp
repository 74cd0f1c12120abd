#pragma once

#include <string>
#include <vector>

#include "gpuenv/base/value.hpp"

namespace gpuenv::interop {

/// Says what becomes of the credentials in URLs. Only a manifest that is never written or shown may keep them.
enum class Secrets { keep, drop };

/// A manifest made from another tool's file, with an account of what was changed on the way.
struct ImportResult {
  struct Framework {
    std::string name;
    std::string version;  // This is empty when the file gives none.
  };

  std::string manifest;  // This is the manifest's text.
  /// The frameworks and versions are those that the file states, even where the manifest had to loosen them.
  std::vector<Framework> frameworks;
  TextMap versions;  // The keys are "python" and the names of components.
  Strings dropped;   // Each line has the form "what: why".
  Strings guessed;
  Strings warnings;  // These repeat the lines of `dropped` that could let a public package replace a private one.
};

}  // namespace gpuenv::interop
