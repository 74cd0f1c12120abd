// A Python project that is compiled against a framework. docs/recipes.md describes the files.
#pragma once

#include "gpuenv/base/value.hpp"
#include "gpuenv/nvidia/host.hpp"
#include "gpuenv/python/requirement.hpp"

namespace gpuenv::recipe {

struct Extension {
  struct Release {
    python::Range versions;
    std::optional<nvidia::Capability> capability;  // of the oldest GPU that it runs on
    std::optional<python::Range> cuda;             // that it builds with; with none, it also builds without a GPU
    std::vector<python::Requirement> requirements;
  };

  std::string project;
  std::vector<Release> releases;
  Strings build_requirements;
  TextMap env;                   // of its build; {majors} is the target's GPU generations, as in "80;90"
  std::uint64_t job_memory = 0;  // GB that one compiler process takes; 0 when unknown

  /// Null for a version that the recipe does not cover.
  [[nodiscard]] const Release* release_of(const python::Version& version) const;
};

Extension read_extension(const Value& document);

}  // namespace gpuenv::recipe
