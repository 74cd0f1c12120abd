// An extension is a Python package that is compiled against a framework, as flash-attn is against PyTorch.
// docs/recipes.md describes its recipe.
#pragma once

#include "gpuenv/base/value.hpp"
#include "gpuenv/nvidia/host.hpp"
#include "gpuenv/python/requirement.hpp"

namespace gpuenv::recipe {

struct Extension {
  struct Release {
    python::Range versions;
    std::optional<nvidia::Capability> capability;  // It runs on no older GPU than this.
    std::optional<python::Range> cuda;  // It builds with these versions. If this is empty, it also builds without CUDA.
    std::vector<python::Requirement> requirements;
  };

  std::string project;
  std::vector<Release> releases;
  Strings build_requirements;
  TextMap env;  // Its build gets these variables. {majors} is the target's GPU generations, as in "80;90".
  std::uint64_t job_memory = 0;  // One compiler process takes this many GB; 0 means unknown.

  /// Returns the first entry that covers `version`, or null if there is none.
  [[nodiscard]] const Release* release_of(const python::Version& version) const;
};

/// Reads a document of `kind: extension`.
Extension read_extension(const Value& document);

}  // namespace gpuenv::recipe
