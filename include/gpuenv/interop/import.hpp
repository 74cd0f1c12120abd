// Other tools' files to a manifest. docs/migrating.md gives the rules.
#pragma once

#include "gpuenv/base/value.hpp"
#include "gpuenv/os/file.hpp"

namespace gpuenv::interop {

struct Imported {
  struct Framework {
    std::string name;
    std::string version;  // empty when the file gives none
  };

  std::string manifest;  // its text
  /// These two hold only what the file states.
  std::vector<Framework> frameworks;
  TextMap versions;  // of python, cuda, cudnn and nccl
  Strings dropped;   // "what: why"
  Strings guessed;
};

/// Whether this is a requirements file, a pyproject.toml or an environment.yml, and so not a manifest.
bool is_importable(const fs::path& file);
/// Paths come out relative to `folder`, where the manifest is to lie. What is wrong with the file is
/// Failure::input, with its line.
Imported import_file(const fs::path& file, const fs::path& folder);

}  // namespace gpuenv::interop
