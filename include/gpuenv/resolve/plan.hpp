// Which stack fits, from the recipes alone: the search of `resolve`, without any package or source.
#pragma once

#include "gpuenv/manifest/manifest.hpp"

namespace gpuenv::resolve {

/// A framework, Python, or a component.
struct Choice {
  std::string name;
  std::string title;
  std::string version;  // a series, unless the manifest says more
  bool is_framework = false;
  std::string build;   // of a framework
  std::string origin;  // a framework's index; else "conda", "wheels" or "framework"
};

struct Plan {
  gpu::Verdict verdict = gpu::Verdict::works;
  std::string cause = "none";
  std::vector<Choice> stack;  // frameworks first; after a refusal, what was asked for
  gpu::Needs needs;
  Strings warnings;
  std::optional<Error> refusal;  // its hints are changes with which a plan was found

  /// Null when the stack has none.
  [[nodiscard]] const Choice* find(std::string_view name) const;
};

Plan plan(const manifest::Manifest& manifest, const manifest::Target& target);

/// "TensorFlow 2.4 with Python 3.8, CUDA 11.0 and cuDNN 8.0".
std::string describe(const std::vector<Choice>& stack);

}  // namespace gpuenv::resolve
