#pragma once

#include <optional>
#include <string>
#include <vector>

#include "gpuenv/base/value.hpp"
#include "gpuenv/os/environment.hpp"

namespace gpuenv::interop {

/// Says what becomes of the credentials in URLs. Only a manifest that is never written or shown may keep them.
enum class Secrets { keep, drop };

/// Asks an import to look beyond the file: at the code beside it for a framework, and at git for a date.
struct Inference {
  bool as_of = true;
  os::Environment environment;  // git runs with these variables.
};

/// A manifest made from another tool's file, with an account of what was changed on the way.
struct ImportResult {
  struct Framework {
    std::string name;
    std::string version;  // This is empty when the file gives none.
  };

  std::string manifest;  // This is the manifest's text.
  std::string unfitted;  // This is its text before any component was left out for the stack to fit together.
  /// The versions are those that the file states, even where the manifest had to loosen them.
  std::vector<Framework> frameworks;
  TextMap versions;  // The keys are "python" and the names of components.
  Strings dropped;   // Each line has the form "what: why".
  Strings guessed;
  Strings warnings;  // These repeat the lines of `dropped` that could let a public package replace a private one.
  Strings inferred;  // These are the guesses that an `Inference` added. They are not in `guessed`.
  Strings notes;     // Each is advice in whole sentences.
  std::string as_of;
};

}  // namespace gpuenv::interop
