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
  Strings warnings;  // those of `dropped` that could let a public package stand in for a private one
};

/// Whether this is a requirements file, a pyproject.toml or an environment.yml, and so not a manifest.
bool is_importable(const fs::path& file);
/// What becomes of the credentials in URLs. Only a manifest that is never written or shown keeps them.
enum class Secrets { keep, drop };

/// Paths come out relative to `directory`, where the manifest is to lie. What is wrong with the file is
/// Failure::input, with its line.
Imported import_file(const fs::path& file, const fs::path& directory, Secrets secrets);

/// What a pyproject.toml takes from elsewhere than PyPI and the frameworks' indexes.
struct OwnOrigins {
  Strings projects;          // that it ties to an index, a repository, a URL or a path
  bool has_indexes = false;  // that it asks for every package
};

OwnOrigins own_origins(const fs::path& pyproject);

}  // namespace gpuenv::interop
