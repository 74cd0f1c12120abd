#pragma once

#include <string>

#include "gpuenv/store/store.hpp"

namespace gpuenv::build {

/// What the files of a source distribution or a project say before any of its code runs.
struct Source {
  fs::path root;
  std::string metadata;  // This is its PKG-INFO, or else its [project] table written as core metadata.
  Strings requirements;  // These are the `requires` of its [build-system].
  std::string backend;
  Strings backend_path;
  std::string listed_metadata;     // This is `metadata` together with the requirements from an egg-info directory.
  Strings implied_requirements;    // A build inside an environment needs these too, although few sources declare them.
  bool imports_framework = false;  // Its setup.py uses a framework's helper for compiling extensions.
};

Source read_source(const store::Entry& entry);
Source read_source(const fs::path& root);

/// Returns the single directory that holds everything in an unpacked archive, or else the archive's own root.
fs::path top_directory(const store::Entry& entry);

}  // namespace gpuenv::build
